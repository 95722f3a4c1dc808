package dev.sash.trigger;

import org.jspecify.annotations.Nullable;

/** A user-defined window threw, broke a rule of the API or passed a limit. */
public final class WindowFunctionException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public WindowFunctionException(String function, String problem, @Nullable Throwable cause) {
    super("Window function `" + function + "` " + problem, cause);
  }
}
