package dev.sash.catalyst.shim.major;

/** Which of Sash's jars this is. */
public final class Jar {
  public static final String ARTIFACT = "sash-spark_2.13";

  private Jar() {}
}
