package dev.sash.pattern.engine;

import static java.util.Objects.requireNonNull;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.error.Condition;
import dev.sash.catalyst.error.Errors;
import dev.sash.catalyst.expression.Projections;
import dev.sash.pattern.match.Automaton;
import dev.sash.pattern.match.Matcher;
import dev.sash.pattern.match.Presence;
import dev.sash.pattern.match.Subject;
import dev.sash.pattern.match.Trail;
import dev.sash.pattern.match.Verdict;
import dev.sash.settings.PatternSettings;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BasePredicate;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.immutable.Seq;

/** A program's conditions and terms over one partition after another, as the matcher's subject. */
final class Evaluation implements Subject {
  final Viewpoint viewpoint = new Viewpoint();
  final Matcher matcher;
  final TermRow terms;

  private final Program program;
  private final PartitionRows rows;
  private final @Nullable Within within;
  private final int timeOrdinal;
  private final PartitionRows.Reader starts;
  private final PartitionRows.Reader times;
  private final boolean readsTrail;

  /** By variable. One without a condition takes any row. */
  private final @Nullable BasePredicate[] conditions;

  Evaluation(Program program, Automaton automaton, PartitionRows rows, Memory memory) {
    Clause clause = program.clause();
    this.program = program;
    this.rows = rows;
    within = clause.within();
    timeOrdinal = within == null ? 0 : program.ordinal(program.order().head().child());
    starts = rows.reader();
    times = rows.reader();
    readsTrail =
        program
            .tested()
            .anyMatch(term -> term.kind != Term.Kind.COLUMN || !term.place.isRelative());
    conditions = new BasePredicate[clause.variables().size()];
    for (int index = 0; index < clause.defined().size(); index++) {
      conditions[clause.variables().indexOf(clause.defined().get(index))] =
          Predicates.of(program.conditions().apply(index));
    }
    matcher = new Matcher(automaton, this, memory.pages(), program.stepsPerRow());
    terms = new TermRow(program, automaton, matcher, (term, row) -> valueOf(term, row, memory));
  }

  private TermValue valueOf(Term term, TermRow row, Memory memory) {
    Trail trail = matcher.trail();
    Navigator navigator = new Navigator(term.place, viewpoint, trail);
    return switch (term.kind) {
      case COLUMN ->
          new TermValue.Column(program.ordinal(term.value), term.place, viewpoint, trail, rows);
      case CLASSIFIER -> new TermValue.Classifier(navigator, trail, program.clause().variables());
      case MATCH_NUMBER -> new TermValue.Counter(() -> viewpoint.matchNumber);
      case ROW_COUNT -> new TermValue.Counter(navigator::count);
      case AGGREGATE, DISTINCT_AGGREGATE ->
          new AggregateValue(
              term, program.tested().anyMatch(term::equals), row, viewpoint, matcher, memory);
    };
  }

  @Override
  public Presence presence(long position) {
    return rows.presence(position);
  }

  @Override
  public Verdict test(int variable, long position) {
    BasePredicate condition = conditions[variable];
    if (condition == null) {
      return Verdict.YES;
    }
    viewpoint.current = position;
    viewpoint.lacksRow = false;
    boolean holds = false;
    try {
      holds = condition.eval(terms);
    } catch (Exception failure) {
      // The null that stood for a missing row may be its cause.
      if (!viewpoint.lacksRow) {
        throw Errors.unchecked(failure);
      }
    }
    if (viewpoint.lacksRow) {
      return Verdict.UNDECIDED;
    }
    return holds ? Verdict.YES : Verdict.NO;
  }

  @Override
  public boolean readsTrail() {
    return readsTrail;
  }

  @Override
  public long time(long position) {
    return requireNonNull(within).time(times.at(position), timeOrdinal);
  }

  @Override
  public long deadline(long start) {
    return within == null
        ? Long.MAX_VALUE
        : within.deadline(within.time(starts.at(start), timeOrdinal));
  }

  @Override
  public long horizon() {
    return rows.horizon();
  }

  @Override
  public RuntimeException tooManySteps(int variable) {
    return failure(
        ("MATCH_RECOGNIZE took more than %,d steps for each row%s. The condition of %s depends on the match so far, so rows are"
                + " tried again for each way to reach them. Bound the match with %s, as in PATTERN (...) WITHIN INTERVAL 1 HOUR, or raise %s.")
            .formatted(
                program.stepsPerRow(),
                partition(),
                program.clause().variables().get(variable),
                within == null ? "WITHIN" : "a shorter WITHIN",
                PatternSettings.STEPS_PER_ROW.key()));
  }

  RuntimeException failure(String message) {
    return Errors.badValue(Condition.INVALID_QUERY, message, program.origin());
  }

  /** The keys of the match that is being searched, for a message. */
  String partition() {
    InternalRow row = starts.at(matcher.trail().start());
    Option<String> zone = Option.apply(SQLConf.get().sessionLocalTimeZone());
    Seq<String> keys =
        Scala.mapped(
            program.keys(),
            key ->
                key.name()
                    + " = "
                    + new Cast(Projections.bind(key, program.input()), DataTypes.StringType, zone)
                        .eval(row));
    return keys.isEmpty() ? "" : keys.mkString(" where ", " and ", "");
  }
}
