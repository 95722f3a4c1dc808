package dev.sash.over.stream;

import dev.sash.over.stream.StateLayout.StoredCall;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** The cells that a new layout takes from the one before: those that rows cannot give again. */
final class KeptCells {
  /** For each, its earlier name. */
  final Map<String, String> names = new LinkedHashMap<>();

  /** For shared buffers, the earlier place of each field. */
  final Map<String, List<Integer>> buffers = new LinkedHashMap<>();

  private final StructType earlier;
  private final StructType later;
  private OptionalInt misfit = OptionalInt.empty();

  /** Each call of the program continues a stored one, or is new. */
  KeptCells(
      StateLayout before, StateLayout after, OverProgram program, List<Optional<StoredCall>> kept) {
    earlier = before.keyStruct();
    later = after.keyStruct();
    after.warmUps().since().keySet().stream()
        .filter(before.warmUps().since()::containsKey)
        .forEach(layout -> keep(WarmUp.name(layout), WarmUp.name(layout)));
    for (int index = 0; index < kept.size(); index++) {
      if (kept.get(index).isPresent()
          && !keep(
              kept.get(index).get().place(),
              after.calls().get(index),
              program.calls().get(index).call())) {
        misfit = OptionalInt.of(index);
      }
    }
  }

  /** A call whose stored cells are not of the types that it now needs. */
  OptionalInt misfit() {
    return misfit;
  }

  private boolean keep(Place from, StoredCall to, StreamCall call) {
    if (!from.frame().isEmpty()) {
      keep(from.frame(), to.place().frame());
    }
    if (!to.reach().history()) {
      return true;
    }
    String buffer = to.place().function() + "_buffer";
    boolean fits =
        keep(from.function(), to.place().function()).stream()
            .filter(cell -> !cell.equals(buffer))
            .allMatch(
                cell ->
                    typeBefore(cell)
                        .filter(type -> isSame(type, later.apply(cell).dataType()))
                        .isPresent());
    if (names.containsKey(buffer)) {
      List<DataType> types = call.bufferTypes();
      IntStream.range(0, types.size())
          .forEach(
              field ->
                  buffers
                      .computeIfAbsent(buffer, absent -> new ArrayList<>())
                      .add(from.offset() + field));
      fits &=
          typeBefore(buffer)
              .filter(
                  type -> type instanceof StructType stored && liesAt(types, stored, from.offset()))
              .isPresent();
    }
    return fits;
  }

  /** Returns the cells of that part. */
  private List<String> keep(String from, String to) {
    List<String> cells =
        Arrays.stream(later.fieldNames()).filter(cell -> cell.startsWith(to + "_")).toList();
    cells.forEach(cell -> names.put(cell, from + cell.substring(to.length())));
    return cells;
  }

  private Optional<DataType> typeBefore(String cell) {
    return Arrays.stream(earlier.fields())
        .filter(field -> field.name().equals(names.get(cell)))
        .map(StructField::dataType)
        .findFirst();
  }

  /** Whether the buffer has fields of these types from this one on. */
  static boolean liesAt(List<DataType> types, StructType buffer, int offset) {
    return offset + types.size() <= buffer.size()
        && IntStream.range(0, types.size())
            .allMatch(field -> isSame(types.get(field), buffer.apply(offset + field).dataType()));
  }

  static boolean isSame(DataType one, DataType other) {
    return DataType.equalsStructurally(one, other, true);
  }
}
