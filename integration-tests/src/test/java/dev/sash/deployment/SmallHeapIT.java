package dev.sash.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What Spark can do in a small heap, Sash can too. */
@Tag("small-heap")
class SmallHeapIT {
  @Test
  void largeValuesFit() throws Exception {
    Deployment deployment = new Deployment("small-heap");
    Command submit =
        deployment
            .submit(Deployment.BUILD_SPARK)
            .with("--master", "local[2]", "--driver-memory", "1g");

    assertThat(deployment.application(submit, SmallHeap.class).output()).contains("All fitted");
  }
}
