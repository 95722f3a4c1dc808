package dev.sash.pattern.stream;

import dev.sash.pattern.engine.Program;
import dev.sash.pattern.match.Automaton;
import dev.sash.settings.StreamSettings;
import java.io.Serializable;
import org.apache.spark.sql.internal.SQLConf;

/**
 * What a key keeps when it has no undecided match.
 *
 * @param lookBack the rows before the next match that PREV may read
 * @param outlastsMatches whether later rows need anything of it
 * @param idleTimeout the event time without a row after which its partition ends
 */
record Retention(int lookBack, boolean outlastsMatches, long idleTimeout) implements Serializable {
  static Retention of(Program program) {
    Automaton automaton = program.clause().automaton();
    int lookBack = program.lookBack(automaton);
    return new Retention(
        lookBack,
        lookBack > 0 || program.numbersMatches() || automaton.heedsStart(),
        StreamSettings.idleKeyTimeout(SQLConf.get()));
  }
}
