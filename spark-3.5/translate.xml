<?xml version="1.0" encoding="UTF-8"?>
<!-- Readies the shared sources for Spark 3.5 and Scala 2.12, which have other names for some types. -->
<project default="translate">
  <macrodef name="translate">
    <attribute name="from"/>
    <attribute name="to"/>
    <element name="patterns" implicit="true" optional="true"/>
    <sequential>
      <copy todir="${translated}/@{to}" encoding="UTF-8">
        <fileset dir="../@{from}">
          <patterns/>
        </fileset>
        <filterchain>
          <tokenfilter>
            <replacestring from="scala.collection.immutable.Seq" to="scala.collection.Seq"/>
            <replacestring from="scala.collection.immutable.IndexedSeq" to="scala.collection.IndexedSeq"/>
            <replacestring from="IterableOnce" to="TraversableOnce"/>
            <replacestring from="org.apache.spark.sql.classic." to="org.apache.spark.sql."/>
            <!-- The tests alone have these. -->
            <replacestring from=".getCondition()" to=".getErrorClass()"/>
            <replacestring from="execution.streaming.runtime." to="execution.streaming."/>
            <replacestring from="MemoryStream&lt;&gt;(0, spark," to="MemoryStream&lt;&gt;(0, spark.sqlContext(),"/>
          </tokenfilter>
        </filterchain>
      </copy>
      <delete>
        <fileset dir="${translated}/@{to}">
          <present present="srconly" targetdir="../@{from}"/>
        </fileset>
      </delete>
    </sequential>
  </macrodef>

  <target name="translate">
    <translate from="spark-plugin/src/main/java" to="java">
      <exclude name="dev/sash/catalyst/shim/major/**"/>
      <exclude name="dev/sash/shell/**"/>
    </translate>
    <translate from="spark-plugin/src/main/signatures" to="signatures"/>
    <translate from="integration-tests/src/test/java" to="tests">
      <!-- These read the build of spark-plugin, the manual or EXPLAIN's extended part. -->
      <exclude name="**/*IT.java"/>
      <exclude name="**/ArchitectureTest.java"/>
      <exclude name="**/DocumentationTest.java"/>
      <exclude name="**/SashExplainTest.java"/>
      <!-- These need transformWithState or real-time mode. -->
      <exclude name="**/over/streaming/**"/>
      <exclude name="**/GeneratedStreamsTest.java"/>
      <exclude name="**/custom/St*Test.java"/>
      <exclude name="**/FilledStreamTest.java"/>
      <exclude name="**/RealTimeStreamTest.java"/>
    </translate>
  </target>
</project>
