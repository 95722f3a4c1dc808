package dev.sash.catalyst.shim;

import java.util.regex.Pattern;

/**
 * Tells a function's name from a table's, by the call stack. The Dataset API gives both to one
 * method of the parser, and no rule could do this work later: Spark 3.5 refuses a function that it
 * does not know before any rule of an extension has run.
 */
public final class ParserCallers {
  /** Where the Dataset API and Spark Connect turn {@code call_function} into an expression. */
  private static final Pattern FUNCTION_NAME_READERS =
      Pattern.compile(
          ".*(ColumnNodeToExpressionConverter\\..*|functions\\$\\.call_function|"
              + "SparkConnectPlanner\\..*transform(Call|Unresolved)Function.*)");

  /** Other extensions' parsers may stand between the caller and Sash's. */
  private static final int NEAR_FRAMES = 16;

  private ParserCallers() {}

  public static boolean askForFunctionName() {
    return StackWalker.getInstance()
        .walk(
            frames ->
                frames
                    .limit(NEAR_FRAMES)
                    .map(frame -> frame.getClassName() + "." + frame.getMethodName())
                    .anyMatch(FUNCTION_NAME_READERS.asMatchPredicate()));
  }
}
