package dev.sash.pattern.engine;

import dev.sash.catalyst.Scala;
import dev.sash.pattern.match.Automaton;
import dev.sash.pattern.match.Dependence;
import dev.sash.pattern.match.Matcher;
import java.util.List;
import java.util.function.BiFunction;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Shows the terms to Spark's expressions, and finds each only when it is read. They are all
 * nullable, so an expression asks whether one is null just before it asks for the value.
 */
@SuppressWarnings("serial") // It never leaves its task.
final class TermRow extends GenericInternalRow {
  private final Matcher matcher;
  private final DataType[] types;
  private final Dependence[] dependences;
  private final TermValue[] values;

  /** An aggregate's value is made with this row, as its arguments are terms. */
  TermRow(
      Program program,
      Automaton automaton,
      Matcher matcher,
      BiFunction<Term, TermRow, TermValue> valueOf) {
    super(0);
    List<Term> terms = Scala.list(program.terms());
    this.matcher = matcher;
    types = terms.stream().map(Term::dataType).toArray(DataType[]::new);
    dependences =
        terms.stream().map(term -> program.dependence(term, automaton)).toArray(Dependence[]::new);
    values = terms.stream().map(term -> valueOf.apply(term, this)).toArray(TermValue[]::new);
  }

  @Override
  public int numFields() {
    return values.length;
  }

  @Override
  public boolean isNullAt(int field) {
    if (dependences[field] != Dependence.NONE) {
      matcher.dependOn(dependences[field]);
    }
    TermValue value = values[field];
    return !value.find() || value.row.isNullAt(value.ordinal);
  }

  @Override
  public boolean getBoolean(int field) {
    return values[field].row.getBoolean(values[field].ordinal);
  }

  @Override
  public byte getByte(int field) {
    return values[field].row.getByte(values[field].ordinal);
  }

  @Override
  public short getShort(int field) {
    return values[field].row.getShort(values[field].ordinal);
  }

  @Override
  public int getInt(int field) {
    return values[field].row.getInt(values[field].ordinal);
  }

  @Override
  public long getLong(int field) {
    return values[field].row.getLong(values[field].ordinal);
  }

  @Override
  public float getFloat(int field) {
    return values[field].row.getFloat(values[field].ordinal);
  }

  @Override
  public double getDouble(int field) {
    return values[field].row.getDouble(values[field].ordinal);
  }

  @Override
  public UTF8String getUTF8String(int field) {
    return values[field].row.getUTF8String(values[field].ordinal);
  }

  @Override
  public @Nullable Object genericGet(int field) {
    return isNullAt(field) ? null : values[field].row.get(values[field].ordinal, types[field]);
  }
}
