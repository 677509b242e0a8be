#!/bin/sh
# Spark's discovery script for Kiln: lists this machine's OpenCL GPUs by identity.
#
# It finds Kiln's jars beside itself or in $SPARK_HOME/jars, or else in KILN_CLASSPATH.
# KILN_SPARK_RESOURCE names the resource (gpu), and KILN_SPARK_TYPE its devices (gpu, cpu or accelerator).
set -eu

here=$(dirname "$(readlink -f "$0")")
exec "${JAVA_HOME:+$JAVA_HOME/bin/}java" --enable-native-access=ALL-UNNAMED \
  -cp "${KILN_CLASSPATH:-$here/*${SPARK_HOME:+:$SPARK_HOME/jars/*}}" \
  dev.kiln.spark.Discover "${KILN_SPARK_RESOURCE:-gpu}" "${KILN_SPARK_TYPE:-gpu}"
