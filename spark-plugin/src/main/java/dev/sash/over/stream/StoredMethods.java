package dev.sash.over.stream;

import dev.sash.over.call.Call;
import dev.sash.stream.manifest.ManifestEntry;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** The methods whose state a checkpoint holds. A resumed stream keeps them, though better exist. */
record StoredMethods(List<ManifestEntry> windows) {
  /** The part of a manifest's entry that lists them. */
  static final String PART = "methods";

  /**
   * A method for each call of a window. Where the window has changed, or a stored method does not
   * accept its call, that is the best one, and {@link CheckOverStreams} will refuse the checkpoint.
   */
  List<StreamMethod> of(List<Call> calls, ManifestEntry window) {
    Iterator<String> names =
        windows.stream()
            .filter(stored -> window.isSameApartFrom(PART, stored))
            .limit(1)
            .flatMap(stored -> Pattern.compile("\\w+").matcher(stored.valueOf(PART)).results())
            .map(MatchResult::group)
            .iterator();
    List<StreamMethod> methods = new ArrayList<>();
    for (Call call : calls) {
      String name = names.hasNext() ? names.next() : "";
      List<StreamMethod> able = StreamMethod.accepting(call);
      methods.add(
          able.stream().filter(each -> each.name().equals(name)).findFirst().orElse(able.get(0)));
    }
    return methods;
  }
}
