package dev.sash.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A stream's heap does not grow with the rows that one key holds. */
@Tag("small-heap")
class SmallHeapStreamsIT {
  @Test
  void aKeysBacklogFits() throws Exception {
    Deployment deployment = new Deployment("small-heap-streams");
    Command submit =
        deployment
            .submit(Deployment.BUILD_SPARK)
            .with("--master", "local[2]", "--driver-memory", "512m");

    assertThat(deployment.application(submit, SmallHeapStreams.class).output())
        .contains("All fitted");
  }
}
