package dev.sash.over.series;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import dev.sash.catalyst.expression.Projections;
import dev.sash.catalyst.node.JavaProduct;
import dev.sash.function.HasTraits;
import dev.sash.function.Kind;
import dev.sash.function.Traits;
import dev.sash.over.call.Call;
import dev.sash.sliding.DecayingMean;
import dev.sash.sliding.DecayingMean.Decay;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.ImperativeAggregate;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/**
 * {@code ewma} as an aggregate whose rows and merges come in the window's order. That form serves
 * the parts of a spread window and a stream; {@link EwmaFunctionFrame} is quicker.
 */
public final class Ewma extends ImperativeAggregate
    implements HasTraits, JavaProduct, Serializable {

  /** The buffer is a {@link DecayingMean}, and then this field: the number of rows. */
  private static final int ROWS = DecayingMean.WORDS;

  private final Seq<Expression> arguments;
  private final Decay decay;
  private final String options;
  private final int bufferOffset;
  private final int inputOffset;
  private final Seq<AttributeReference> buffer = newBuffer();
  private final Seq<AttributeReference> inputBuffer = newBuffer();

  /**
   * Makes a call.
   *
   * @param arguments the value, and for a decay by time the ORDER BY key
   * @param options the other arguments as SQL
   */
  public Ewma(
      Seq<Expression> arguments, Decay decay, String options, int bufferOffset, int inputOffset) {
    this.arguments = arguments;
    this.decay = decay;
    this.options = options;
    this.bufferOffset = bufferOffset;
    this.inputOffset = inputOffset;
  }

  /**
   * A window's column, made null in the rows that have no time. An aggregate cannot do that, since
   * it does not know the current row.
   */
  public static Expression nullWithoutTime(Alias column) {
    return column.child() instanceof WindowExpression window
            && Call.of(window).function() instanceof Ewma ewma
            && ewma.time().filter(Expression::nullable).isPresent()
        ? column.withNewChildren(
            Scala.seqOf(Projections.when(ewma.time().map(IsNotNull::new), window)))
        : column;
  }

  @Override
  public Traits traits() {
    return new Traits(Kind.DECAYING_MEAN, Traits.Merge.IN_ORDER, Traits.Flag.SMALL_BUFFER);
  }

  public Expression value() {
    return arguments.head();
  }

  public Optional<Expression> time() {
    return arguments.size() == 1 ? Optional.empty() : Optional.of(arguments.last());
  }

  /** A manifest reads this by its name. */
  public String namedArguments() {
    return options;
  }

  public Decay decay() {
    return decay;
  }

  @Override
  public void initialize(InternalRow target) {
    for (int field = 0; field <= ROWS; field++) {
      target.setLong(bufferOffset + field, 0);
    }
  }

  @Override
  public void update(InternalRow target, InternalRow row) {
    long rows = target.getLong(bufferOffset + ROWS);
    target.setLong(bufferOffset + ROWS, rows + 1);
    Object point = arguments.size() == 1 ? rows : arguments.last().eval(row);
    if (value().eval(row) instanceof Number number && point instanceof Number at) {
      DecayingMean mean = load(target, bufferOffset);
      mean.append(number.doubleValue(), at.longValue());
      save(mean, target);
    }
  }

  @Override
  public void merge(InternalRow target, InternalRow later) {
    long rows = target.getLong(bufferOffset + ROWS);
    DecayingMean mean = load(target, bufferOffset);
    mean.append(load(later, inputOffset), time().isPresent() ? 0 : rows);
    save(mean, target);
    target.setLong(bufferOffset + ROWS, rows + later.getLong(inputOffset + ROWS));
  }

  @Override
  public @Nullable Object eval(InternalRow source) {
    DecayingMean mean = load(source, bufferOffset);
    return mean.isEmpty() ? null : mean.mean();
  }

  private DecayingMean load(InternalRow source, int offset) {
    long[] words = new long[DecayingMean.WORDS];
    for (int word = 0; word < words.length; word++) {
      words[word] = source.getLong(offset + word);
    }
    DecayingMean mean = new DecayingMean(decay);
    mean.load(words, 0);
    return mean;
  }

  private void save(DecayingMean mean, InternalRow target) {
    long[] words = new long[DecayingMean.WORDS];
    mean.save(words, 0);
    for (int word = 0; word < words.length; word++) {
      target.setLong(bufferOffset + word, words[word]);
    }
  }

  private static Seq<AttributeReference> newBuffer() {
    return Scala.seq(
        IntStream.rangeClosed(0, ROWS)
            .mapToObj(
                word ->
                    (AttributeReference) Columns.fresh("ewma" + word, DataTypes.LongType, false))
            .toList());
  }

  @Override
  public Seq<AttributeReference> aggBufferAttributes() {
    return buffer;
  }

  @Override
  public Seq<AttributeReference> inputAggBufferAttributes() {
    return inputBuffer;
  }

  @Override
  public StructType aggBufferSchema() {
    return DataTypeUtils.fromAttributes(Scala.<Attribute>seq(Scala.list(buffer)));
  }

  @Override
  public int mutableAggBufferOffset() {
    return bufferOffset;
  }

  @Override
  public int inputAggBufferOffset() {
    return inputOffset;
  }

  @Override
  public ImperativeAggregate withNewMutableAggBufferOffset(int offset) {
    return new Ewma(arguments, decay, options, offset, inputOffset);
  }

  @Override
  public ImperativeAggregate withNewInputAggBufferOffset(int offset) {
    return new Ewma(arguments, decay, options, bufferOffset, offset);
  }

  @Override
  public List<Object> elements() {
    return List.of(arguments, decay, options, bufferOffset, inputOffset);
  }

  @Override
  public Seq<Expression> children() {
    return arguments;
  }

  @Override
  public Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
    return new Ewma(children, decay, options, bufferOffset, inputOffset);
  }

  @Override
  public DataType dataType() {
    return DataTypes.DoubleType;
  }

  @Override
  public boolean nullable() {
    return true;
  }

  @Override
  public String prettyName() {
    return "ewma";
  }

  @Override
  public String sql(boolean isDistinct) {
    return "ewma(" + value().sql() + options + ")";
  }

  @Override
  public String toAggString(boolean isDistinct) {
    return "ewma(" + value() + options + ")";
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return JavaProduct.equal(this, other);
  }

  @Override
  public int hashCode() {
    return super.hashCode();
  }
}
