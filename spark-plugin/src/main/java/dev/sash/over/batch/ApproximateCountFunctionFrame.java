package dev.sash.over.batch;

import dev.sash.function.Kind;
import dev.sash.function.aggregate.AggregateDriver;
import dev.sash.operator.Argument;
import dev.sash.operator.Slots;
import dev.sash.over.call.Call;
import dev.sash.sliding.SlidingRegisters;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;

/**
 * APPROX_COUNT_DISTINCT at a cost that does not depend on the width: each register of HyperLogLog
 * is a sliding maximum (Chabchoub and Hébrail, "Sliding HyperLogLog", 2010). Spark's function
 * hashes the values, and estimates from the registers whenever one has changed.
 */
final class ApproximateCountFunctionFrame extends RemovingFunctionFrame {
  private static final int REGISTER_BITS = 6;
  private static final int REGISTERS_PER_WORD = Long.SIZE / REGISTER_BITS;
  private static final long REGISTER_MASK = (1L << REGISTER_BITS) - 1;

  /** A buffer that is always empty, and notes which register an update would raise, and to what. */
  @SuppressWarnings("serial") // It never leaves its task.
  private static final class Probe extends GenericInternalRow {
    int register;
    int number;

    Probe() {
      super(0);
    }

    @Override
    public long getLong(int field) {
      return 0;
    }

    @Override
    public void setLong(int field, long word) {
      int place = Long.numberOfTrailingZeros(word) / REGISTER_BITS;
      register = field * REGISTERS_PER_WORD + place;
      number = (int) (word >>> (place * REGISTER_BITS));
    }
  }

  private final AggregateDriver driver;
  private final Probe probe = new Probe();
  private final Slots buffer;
  private final SlidingRegisters[] registers;
  private boolean isEmpty = true;
  private boolean stale = true;
  private long estimate;

  /** A whole partition is estimated once anyway. */
  static boolean accepts(Call call) {
    return call.kind() == Kind.APPROXIMATE_COUNT && !call.isOverWholePartition();
  }

  ApproximateCountFunctionFrame(Call call, FrameContext context) {
    super(call, call.arguments().get(0), context);
    driver = context.driver(List.of(call));
    buffer = new Slots(1, driver.layout().types().size());
    registers = new SlidingRegisters[pieces.length];
    Arrays.setAll(registers, each -> new SlidingRegisters(buffer.numFields() * REGISTERS_PER_WORD));
  }

  @Override
  protected void add(Argument value, long position) {
    driver.update(probe, enteringRow(position));
    isEmpty = false;
    if (registers[piece].add(probe.register, probe.number, position)) {
      copyRegister();
    }
  }

  @Override
  protected void remove(Argument value, long position) {
    driver.update(probe, leavingRow(position));
    if (registers[piece].remove(probe.register, probe.number, position)) {
      copyRegister();
    }
  }

  @Override
  protected void clear() {
    if (!isEmpty) {
      Arrays.stream(registers).forEach(SlidingRegisters::clear);
      driver.initialize(buffer);
      isEmpty = true;
      stale = true;
    }
  }

  @Override
  protected void write(boolean changed) {
    if (stale) {
      estimate = driver.evaluate(buffer).getLong(0);
      stale = false;
    }
    results.setLong(field, estimate);
  }

  private void copyRegister() {
    int word = probe.register / REGISTERS_PER_WORD;
    int shift = (probe.register % REGISTERS_PER_WORD) * REGISTER_BITS;
    long greatest = 0;
    for (SlidingRegisters each : registers) {
      greatest = Math.max(greatest, each.get(probe.register));
    }
    long before = buffer.getLong(word);
    buffer.setLong(word, (before & ~(REGISTER_MASK << shift)) | (greatest << shift));
    stale |= buffer.getLong(word) != before;
  }
}
