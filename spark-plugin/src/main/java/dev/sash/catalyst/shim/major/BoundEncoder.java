package dev.sash.catalyst.shim.major;

import dev.sash.catalyst.Scala;
import org.apache.spark.sql.Encoder;
import org.apache.spark.sql.catalyst.analysis.Analyzer;
import org.apache.spark.sql.catalyst.analysis.SimpleAnalyzer$;
import org.apache.spark.sql.catalyst.encoders.AgnosticEncoder;
import org.apache.spark.sql.catalyst.encoders.ExpressionEncoder;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import scala.collection.immutable.Seq;

/**
 * An encoder whose expressions are already bound. Spark would else run its analyser and optimiser
 * on them for each variable, in each task of each micro-batch.
 */
final class BoundEncoder<T> extends ExpressionEncoder<T> {
  private static final long serialVersionUID = 1L;

  BoundEncoder(AgnosticEncoder<T> description, Expression writer, Expression reader) {
    super(description, writer, reader);
  }

  static <T> BoundEncoder<T> of(Encoder<T> encoder) {
    ExpressionEncoder<T> plain = ExpressionEncoder.apply((AgnosticEncoder<T>) encoder);
    ExpressionEncoder<T> bound =
        plain.resolveAndBind(
            Scala.<Attribute>seq(Scala.list(DataTypeUtils.toAttributes(plain.schema()))),
            SimpleAnalyzer$.MODULE$);
    return new BoundEncoder<>(bound.encoder(), bound.objSerializer(), bound.objDeserializer());
  }

  @Override
  public ExpressionEncoder<T> resolveAndBind(Seq<Attribute> attributes, Analyzer analyzer) {
    return this;
  }
}
