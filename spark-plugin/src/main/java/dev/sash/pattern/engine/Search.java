package dev.sash.pattern.engine;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Projections;
import dev.sash.pattern.engine.Clause.Output;
import dev.sash.pattern.engine.Clause.Skip;
import dev.sash.pattern.engine.Clause.Target;
import dev.sash.pattern.match.Automaton;
import dev.sash.pattern.match.Matcher;
import dev.sash.pattern.match.Members;
import dev.sash.pattern.match.Presence;
import dev.sash.pattern.match.Trail;
import dev.sash.pattern.match.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** Goes through a partition from match to match, and gives the rows of the output. */
public final class Search {
  /**
   * How far a partition has been searched. With the rows, it is all that a stream must keep.
   *
   * @param position the row at which the next match may start
   * @param matchedUpTo the end of the match that reached furthest
   */
  public record Progress(long position, long matches, long matchedUpTo) {}

  private final PartitionRows rows;
  private final PartitionRows.Reader reader;
  private final Output output;
  private final Skip skip;
  private final Evaluation evaluation;
  private final Viewpoint viewpoint;
  private final Matcher matcher;
  private final Trail trail;
  private final Members skipTargets;
  private final int[] lookingAhead;
  private final UnsafeProjection ofMatch;
  private final UnsafeProjection ofNoMatch;
  private final JoinedRow joined = new JoinedRow();

  private long position;
  private long matches;
  private long matchedUpTo;

  /** The depths of the match's rows that are yet to come out. */
  private long nextDepth;

  private long endDepth;

  /** Where the search goes on once they have. */
  private long resumeAt;

  private long dueTime;

  public Search(Program program, Automaton automaton, PartitionRows rows, Memory memory) {
    this.rows = rows;
    reader = rows.reader();
    output = program.clause().output();
    skip = program.clause().skip();
    evaluation = new Evaluation(program, automaton, rows, memory);
    viewpoint = evaluation.viewpoint;
    matcher = evaluation.matcher;
    trail = matcher.trail();
    skipTargets = trail.of(skip.variables());
    lookingAhead =
        IntStream.range(0, program.shown())
            .filter(term -> program.terms().apply(term).place.moved() > 0)
            .toArray();
    ofMatch = projection(program, true);
    ofNoMatch = output == Output.UNMATCHED_ROWS ? projection(program, false) : ofMatch;
  }

  private static UnsafeProjection projection(Program program, boolean matched) {
    List<Expression> columns = new ArrayList<>();
    program.passed().forEach(column -> columns.add(Projections.bind(column, program.input())));
    for (int term = 0; term < program.shown(); term++) {
      DataType type = program.terms().apply(term).dataType();
      columns.add(
          matched
              ? new BoundReference(program.input().size() + term, type, true)
              : Literal.create(null, type));
    }
    return UnsafeProjection.create(Scala.seq(columns));
  }

  /** Turns to the partition that has this first row. */
  public void start(long firstRow, Progress progress) {
    viewpoint.firstRow = firstRow;
    matches = progress.matches;
    position = progress.position;
    resumeAt = position;
    matchedUpTo = progress.matchedUpTo;
    nextDepth = 0;
    endDepth = 0;
    matcher.startPartition(firstRow, position);
  }

  /**
   * The next row, valid until the next call. Null when the partition is through, or when the rest
   * depends on rows that may yet come. It must then be started again.
   */
  public @Nullable UnsafeRow next() {
    while (true) {
      while (nextDepth < endDepth) {
        long depth = nextDepth++;
        if (output == Output.ONE_ROW || trail.length() == 0 || !trail.isExcluded(depth)) {
          return rowOfMatch(depth);
        }
      }
      position = resumeAt;
      rows.advanceTo(position);
      dueTime = Long.MAX_VALUE;
      if (rows.presence(position) != Presence.PRESENT) {
        return null;
      }
      viewpoint.matchNumber = matches + 1;
      Verdict verdict = matcher.matchAt(position);
      if (verdict == Verdict.NO) {
        resumeAt++;
        if (output == Output.UNMATCHED_ROWS && position >= matchedUpTo) {
          return ofNoMatch.apply(reader.at(position));
        }
      } else if (verdict == Verdict.YES && canMeasure()) {
        accept();
      } else {
        dueTime = matcher.deadline() > rows.horizon() ? matcher.deadline() : Long.MAX_VALUE;
        return null;
      }
    }
  }

  /** After the last row. */
  public Progress progress() {
    return new Progress(position, matches, matchedUpTo);
  }

  /** After the last row: the horizon at which there may be more with no new row, if any. */
  public long dueTime() {
    return dueTime;
  }

  /** No row of the match reads further ahead than its last. */
  private boolean canMeasure() {
    viewpoint.current = currentAt(trail.length() - 1);
    viewpoint.lacksRow = false;
    for (int term : lookingAhead) {
      evaluation.terms.isNullAt(term);
    }
    return !viewpoint.lacksRow;
  }

  private void accept() {
    long length = trail.length();
    matches++;
    matchedUpTo = Math.max(matchedUpTo, position + length);
    resumeAt = position + (length == 0 ? 1 : skipped(length));
    endDepth = length == 0 && output != Output.NO_EMPTY_MATCHES ? 1 : length;
    nextDepth = output == Output.ONE_ROW ? endDepth - 1 : 0;
  }

  private long skipped(long length) {
    if (skip.variables().isEmpty()) {
      return skip.target() == Target.PAST_LAST_ROW ? length : 1;
    }
    long count = skipTargets.countAmong(length);
    long depth =
        count == 0 ? 0 : skipTargets.depth(skip.target() == Target.TO_FIRST ? 0 : count - 1);
    if (depth == 0) {
      throw evaluation.failure(
          "AFTER MATCH SKIP %s cannot go on from a match%s, as %s. Skip to a variable that always takes a later row, or TO NEXT ROW."
              .formatted(
                  skip,
                  evaluation.partition(),
                  count == 0 ? "the match has no such row" : "that is the match's own first row"));
    }
    return depth;
  }

  private UnsafeRow rowOfMatch(long depth) {
    viewpoint.current = currentAt(depth);
    InternalRow passed = reader.at(output == Output.ONE_ROW ? position : position + depth);
    return ofMatch.apply(joined.apply(passed, evaluation.terms));
  }

  private long currentAt(long depth) {
    return trail.length() == 0 ? Navigator.NO_ROW : position + depth;
  }
}
