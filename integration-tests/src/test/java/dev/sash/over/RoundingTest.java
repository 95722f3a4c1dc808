package dev.sash.over;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sash.testing.Plans;
import dev.sash.testing.Sessions;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Regrouped additions stray from exact arithmetic no more than Spark's own do. */
@Tag("slow")
class RoundingTest {
  private static final int ROWS = 3000;
  private static final int WIDTH = 200;
  private static final double SAME_ORDER = 4;

  @ParameterizedTest
  @CsvSource({
    "0, 0, values of one size",
    "0, 12, values of very different sizes",
    "1e9, 0, a small spread around a large mean"
  })
  void errorsAreOfSparksOrder(double mean, int decades, String data) {
    Random random = new Random(17);
    double[] values = new double[ROWS];
    Arrays.setAll(
        values, row -> mean + random.nextGaussian() * Math.pow(10, random.nextInt(decades + 1)));

    double[] sparks = errors(Sessions.withoutSash(), values, 0);
    double[] sashs = errors(Sessions.flagsOn(), values, 1);

    for (int function = 0; function < sparks.length; function++) {
      System.out.printf(
          "%s, %s: mean error %.2g, Spark's %.2g%n",
          data, List.of("sum", "avg", "var_pop").get(function), sashs[function], sparks[function]);
      assertThat(sparks[function]).isPositive();
      assertThat(sashs[function]).isLessThan(SAME_ORDER * sparks[function]);
    }
  }

  /** The mean absolute errors of the sum, the average and the variance. */
  private static double[] errors(SparkSession spark, double[] values, int operators) {
    spark
        .createDataFrame(
            IntStream.range(0, ROWS).mapToObj(id -> RowFactory.create(id, values[id])).toList(),
            StructType.fromDDL("id INT, v DOUBLE"))
        .createOrReplaceTempView("t");
    Dataset<Row> query =
        spark.sql(
            "SELECT id, sum(v) OVER w, avg(v) OVER w, var_pop(v) OVER w FROM t"
                + " WINDOW w AS (ORDER BY id ROWS %d PRECEDING)".formatted(WIDTH - 1));
    List<Row> rows = Answers.of(query);
    assertThat(Plans.named("SashWindow", query)).hasSize(operators);

    double[] errors = new double[3];
    BigDecimal width = BigDecimal.valueOf(WIDTH);
    for (int row = WIDTH - 1; row < ROWS; row++) {
      List<BigDecimal> frame =
          Arrays.stream(values, row - WIDTH + 1, row + 1).mapToObj(BigDecimal::new).toList();
      BigDecimal sum = frame.stream().reduce(BigDecimal.ZERO, BigDecimal::add);
      BigDecimal squares =
          frame.stream().map(v -> v.pow(2)).reduce(BigDecimal.ZERO, BigDecimal::add);
      // Dividing by 200 is exact.
      BigDecimal average = sum.divide(width);
      List<BigDecimal> exact =
          List.of(sum, average, squares.divide(width).subtract(average.pow(2)));
      for (int function = 0; function < errors.length; function++) {
        BigDecimal actual = new BigDecimal(rows.get(row).getDouble(function + 1));
        errors[function] += actual.subtract(exact.get(function)).abs().doubleValue() / ROWS;
      }
    }
    return errors;
  }
}
