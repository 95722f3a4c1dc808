package dev.sash.custom.ddl;

import java.util.Locale;

/** Where a user-defined window lives. Of two with one name, the earlier scope wins. */
enum Scope {
  TEMPORARY_SYSTEM,
  TEMPORARY,
  CATALOG;

  String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }
}
