# Shared by the scripts in bin/. Sets root, version and plugin_jar.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
version=$(sed -n 's:.*<revision>\(.*\)</revision>.*:\1:p' "$root/pom.xml")
plugin_jar=$root/spark-plugin/target/sash-spark_2.13-$version.jar

# build MODULE JAR: packages the module unless its jar is newer than every source.
build() {
  if [[ ! -f $2 || -n $(find "$root/pom.xml" "$root"/{spark-plugin,"$1"}/{pom.xml,src/main} -newer "$2") ]]; then
    echo "Building $1..." >&2
    mvn --batch-mode --quiet -f "$root/pom.xml" -pl "$1" -am -Dmaven.test.skip=true package >&2
    touch "$2"
  fi
}

# submit ARGUMENT...: spark-submit on this machine, with the plugin in --jars and every flag on.
# A later argument overrides an earlier one.
submit() {
  local home
  home=${SPARK_HOME:-$("$root/bin/spark-home")}
  if [[ ! -x $home/bin/spark-submit ]]; then
    echo "SPARK_HOME is $home, which has no bin/spark-submit. Correct it or unset it." >&2
    return 2
  fi
  SPARK_LOCAL_IP=127.0.0.1 "$home/bin/spark-submit" --master 'local[*]' \
    --jars "$plugin_jar" --properties-file "$root/conf/sash.properties" \
    --conf spark.driver.host=127.0.0.1 --conf spark.ui.showConsoleProgress=false \
    --driver-java-options "\"-Dlog4j2.configurationFile=$root/conf/log4j2.properties\" ${SASH_JAVA_OPTIONS:-}" \
    "$@"
}
