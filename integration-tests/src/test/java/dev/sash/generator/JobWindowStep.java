package dev.sash.generator;

import dev.sash.testing.SparkVersion;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.functions;

/** The steps of a job that have a window. */
enum JobWindowStep {
  ONE {
    @Override
    void add(Dice dice, Job job) {
      select(dice, job, List.of(JobWindow.any(dice, JobWindow.keys(dice))));
    }
  },
  /** One that is worth spreading. */
  LOPSIDED {
    @Override
    void add(Dice dice, Job job) {
      select(dice, job, List.of(JobWindow.any(dice, dice.oneOf(List.of(), List.of("hot")))));
    }
  },
  SEVERAL {
    @Override
    void add(Dice dice, Job job) {
      List<JobWindow> windows = new ArrayList<>();
      for (int index = dice.oneOf(2, 3); index > 0; index--) {
        windows.add(JobWindow.any(dice, JobWindow.keys(dice)));
      }
      select(dice, job, windows);
    }
  },
  /** Windows with the same expressions as keys, or no keys, which may read one another. */
  STACKED {
    @Override
    void add(Dice dice, Job job) {
      List<String> keys =
          dice.oneOf(List.of(), List.of("k + 1"), List.of("few", "tie % 3"), List.of("-hot"));
      keys = dice.chance(35) ? List.of() : keys;
      List<String> order = List.of(dice.oneOf("t", "-t", "id + 1"));
      String read = "v";
      for (int index = dice.oneOf(2, 3, 5); index > 0; index--) {
        Dice step = dice.part("step" + index);
        String call =
            step.oneOf("lag($)", "lead($ + 1, 30)", "sum($ % 7)", "max($)", "row_number()");
        List<String> own = new ArrayList<>(keys);
        if (step.chance(15)) {
          own.add(0, "pair % 2");
        }
        List<Long> rows =
            call.matches("(sum|max).*") && step.chance(40) ? List.of(-9L, 2L) : List.of();
        String name =
            select(
                step, job, List.of(new JobWindow(call.replace("$", read), own, order, rows, "")));
        read = step.chance(25) ? read : name;
      }
      // Later steps take its keys for columns.
      job.lastWindow = JobWindow.plain("", List.of(), List.of());
    }
  },

  TOTAL {
    @Override
    void add(Dice dice, Job job) {
      select(dice, job, List.of(JobWindow.total(dice, JobWindow.keys(dice))));
    }
  },
  TOP {
    @Override
    void add(Dice dice, Job job) {
      List<String> keys = job.table.isHeavy() ? List.of("pair") : JobWindow.keys(dice);
      JobWindow rank =
          dice.chance(30)
              ? JobWindow.plain(dice.oneOf("rank()", "dense_rank()"), keys, List.of("tie"))
              : JobWindow.plain("row_number()", keys, JobWindow.order(dice));
      String best = select(dice, job, List.of(rank)) + dice.oneOf(" = 1", " <= 3", " < 150");
      job.add(dice, "SELECT * FROM $rows WHERE " + best, rows -> rows.filter(best));
    }
  },
  /** A window with no ORDER BY, which sees the order of its input, and perhaps one beside it. */
  PRESORTED {
    @Override
    void add(Dice dice, Job job) {
      if (job.isLoose()) {
        job.settle();
      }
      String key =
          job.table.form() == JobTable.Form.BUCKETED ? "k" : dice.oneOf("k", "hot", "pair");
      if (job.table.form() != JobTable.Form.BUCKETED || !job.results().isEmpty()) {
        JobStep.sortWithin(dice, job, key, job.results().isEmpty() || dice.chance(70));
      }
      String call = dice.oneOf("first(t)", "last(v, true)", "first(word)");
      List<JobWindow> windows = new ArrayList<>();
      windows.add(
          JobWindow.plain(key.equals("pair") ? "collect_list(t)" : call, List.of(key), List.of()));
      if (dice.chance(70)) {
        windows.add(JobWindow.any(dice, List.of(key)));
      }
      select(dice, job, windows);
    }
  },
  /** A numbered CTE that is used twice, for other columns each time. */
  TWICE {
    @Override
    void add(Dice dice, Job job) {
      // On a cluster even Spark's two references may disagree on ties.
      boolean ties = job.onOneMachine && dice.chance(50);
      job.settle();
      job.add(
          ("WITH numbered AS (SELECT *, row_number() OVER (ORDER BY %s) AS n FROM %s)"
                  + " SELECT a.*, a.t = b.t AS %s FROM numbered a JOIN numbered b ON a.n = b.n")
              .formatted(
                  ties ? "few" : "t",
                  dice.oneOf("$rows", "(SELECT /*+ REPARTITION(2, id) */ * FROM $rows)"),
                  job.newResult()));
      job.add("drop(n)", rows -> rows.drop("n"));
      job.loosen();
    }
  },
  SUBQUERY {
    @Override
    void add(Dice dice, Job job) {
      JobWindow window =
          dice.chance(50)
              ? JobWindow.total(dice, dice.oneOf(List.of(), List.of("few")))
              : JobWindow.any(dice, JobWindow.keys(dice));
      // Spark 3.5 has no window in a correlated subquery.
      boolean correlated = SparkVersion.isAtLeast("4.0") && dice.chance(85);
      String inner =
          "(SELECT t, %s AS x FROM source i%s)"
              .formatted(window.sql(), correlated ? " WHERE i.k = o.k" : "");
      String form =
          dice.oneOf(
              "SELECT o.*, (SELECT max(hash(x, t)) FROM %s) AS %s FROM $rows o",
              "SELECT o.*, l.* FROM $rows o, LATERAL (SELECT sum(hash(x, t)) AS %2$s FROM %1$s) l",
              "SELECT o.*, 1 AS %2$s FROM $rows o WHERE o.t IN (SELECT t FROM %1$s WHERE hash(x, t) > 0)");
      job.add(form.formatted(inner, job.newResult()));
      job.loosen();
    }
  };

  abstract void add(Dice dice, Job job);

  /** Adds the windows in one projection, and gives the name of the first. */
  private static String select(Dice dice, Job job, List<JobWindow> windows) {
    List<String> names = new ArrayList<>();
    List<Column> columns = new ArrayList<>(List.of(functions.col("*")));
    List<String> items = new ArrayList<>();
    for (JobWindow window : windows) {
      String name = job.newResult();
      names.add(name);
      columns.add(window.column().as(name));
      items.add(window.sql() + " AS " + name);
    }
    job.add(
        dice,
        items.stream().collect(Collectors.joining(", ", "SELECT *, ", " FROM $rows")),
        rows -> rows.select(columns.toArray(Column[]::new)));
    job.lastWindow = windows.get(windows.size() - 1);
    if (windows.stream().anyMatch(JobWindow::hasTies)) {
      job.order = Job.Order.OPEN;
    } else {
      boolean whole = windows.stream().allMatch(window -> window.keys().isEmpty());
      job.order = whole ? Job.Order.IN_ONE_PARTITION : Job.Order.IN_EACH_PARTITION;
    }
    return names.get(0);
  }
}
