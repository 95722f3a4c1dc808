<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.sash</groupId>
    <artifactId>sash-parent</artifactId>
    <version>${revision}</version>
  </parent>

  <artifactId>sash-spark_2.13</artifactId>
  <name>Sash plugin</name>

  <build>
    <resources>
      <resource>
        <directory>src/main/resources</directory>
        <filtering>true</filtering>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <id>default-compile</id>
            <configuration>
              <!-- Classes of Spark's that Java cannot extend as Scala compiled them. -->
              <compilerArgs combine.children="append">
                <arg>-sourcepath</arg>
                <arg>${project.basedir}/src/main/signatures</arg>
                <arg>-Xprefer:source</arg>
                <arg>-implicit:none</arg>
              </compilerArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <id>default-jar</id>
            <configuration>
              <excludes>
                <exclude>dev/sash/shell/**</exclude>
              </excludes>
              <archive>
                <manifest>
                  <addDefaultImplementationEntries>true</addDefaultImplementationEntries>
                </manifest>
              </archive>
            </configuration>
          </execution>
          <!-- bin/sash-sql submits this application, so the plugin arrives as it does in any job. -->
          <execution>
            <id>shell</id>
            <goals>
              <goal>jar</goal>
            </goals>
            <configuration>
              <classifier>shell</classifier>
              <outputDirectory>${project.build.directory}/shell</outputDirectory>
              <includes>
                <include>dev/sash/shell/**</include>
              </includes>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>mutation</id>
      <build>
        <plugins>
          <plugin>
            <groupId>org.pitest</groupId>
            <artifactId>pitest-maven</artifactId>
            <version>1.30.2</version>
            <configuration>
              <targetClasses>dev.sash.sliding.*,dev.sash.grid.*</targetClasses>
              <targetTests>dev.sash.sliding.*,dev.sash.grid.*</targetTests>
              <excludedMethods>hashCode</excludedMethods>
              <threads>2</threads>
              <outputFormats>HTML,CSV</outputFormats>
              <jvmArgs>
                <jvmArg>-Djqwik.database=</jvmArg>
                <jvmArg>-Djqwik.shrinking.default=OFF</jvmArg>
              </jvmArgs>
            </configuration>
            <dependencies>
              <dependency>
                <groupId>org.pitest</groupId>
                <artifactId>pitest-junit5-plugin</artifactId>
                <version>1.2.3</version>
              </dependency>
            </dependencies>
            <executions>
              <execution>
                <phase>test</phase>
                <goals>
                  <goal>mutationCoverage</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
