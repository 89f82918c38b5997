# splitscan-hadoop.jar: the InputFormats, the Spark data source, their native half, and the libraries that it needs.
find_package(Java 9 REQUIRED COMPONENTS Development)
find_package(JNI REQUIRED OPTIONAL_COMPONENTS JVM)
include(UseJava)

add_library(splitscan_jni MODULE jni.c)
target_include_directories(splitscan_jni SYSTEM PRIVATE ${JNI_INCLUDE_DIRS})
target_link_libraries(splitscan_jni PRIVATE splitscan_static splitscan_settings)
target_link_options(splitscan_jni PRIVATE LINKER:-z,nodelete)

# The jar carries the native libraries, and a list of them in the order in which they load.
set(native splitscan/hadoop/native)
set(natives)
set(names)
function(carry file name)
  add_custom_command(OUTPUT ${native}/${name} COMMAND ${CMAKE_COMMAND} -E copy ${file} ${native}/${name} DEPENDS ${file})
  set(natives ${natives} ${native}/${name} PARENT_SCOPE)
  set(names "${names}${name}\n" PARENT_SCOPE)
endfunction()
foreach(dependency URING ISAL BZIP2 ZSTD SNAPPY LZ4 LZMA PCRE2)
  if(SPLITSCAN_HAVE_${dependency})
    cmake_path(GET SPLITSCAN_${dependency}_LIBRARY FILENAME name)
    carry(${SPLITSCAN_${dependency}_LIBRARY} ${name})
  endif()
endforeach()
carry($<TARGET_FILE:splitscan_jni> libsplitscan_jni.so)
file(CONFIGURE OUTPUT ${native}/libraries.txt CONTENT "${names}")

string(REPLACE ":" ";" hadoop_jars "${SPLITSCAN_HADOOP_JARS}")
set(CMAKE_JAVA_COMPILE_FLAGS --release 8 -proc:none -Xlint:all,-options,-path,-classfile)
if(SPLITSCAN_WERROR)
  list(APPEND CMAKE_JAVA_COMPILE_FLAGS -Werror)
endif()
set(sources NativeBatch NativeLibrary NativeReader ReaderSettings SplitBatches SplitRecords StreamInput ValueCopier
  mapred/SplitscanTextInputFormat mapreduce/SplitscanTextInputFormat mapreduce/SplitscanCombineTextInputFormat)
list(TRANSFORM sources REPLACE ".+" "java/splitscan/hadoop/\\0.java")
set(services)
option(SPLITSCAN_WITH_SPARK "Put the Spark data source into the jar" ON)
if(NOT SPLITSCAN_WITH_SPARK)
  message(STATUS "Splitscan: LEFT OUT: the Spark data source, as SPLITSCAN_WITH_SPARK is off")
elseif(SPLITSCAN_HADOOP_JARS MATCHES "/spark-sql_2[.]13-4[.]" AND Java_VERSION_MAJOR GREATER_EQUAL 17)
  foreach(name FileColumns PartitionBatches SourceOptions SplitscanScan SplitscanSource SplitscanTable ValueVector)
    list(APPEND sources java/splitscan/spark/${name}.java)
  endforeach()
  set(services META-INF/services/org.apache.spark.sql.sources.DataSourceRegister)
  file(CONFIGURE OUTPUT ${services} CONTENT "splitscan.spark.SplitscanSource\n")
else()
  message(STATUS "Splitscan: LEFT OUT: the Spark data source, for want of Spark 4 (SPARK_HOME) and Java 17")
endif()
add_jar(splitscan_classes SOURCES ${sources} ${PROJECT_SOURCE_DIR}/bench/adapters/HadoopAdapter.java
  INCLUDE_JARS ${hadoop_jars})

# add_jar() takes only resources that exist when CMake runs, so the libraries go in afterwards.
set(jar ${PROJECT_BINARY_DIR}/splitscan-hadoop.jar)
get_target_property(classes splitscan_classes JAR_FILE)
add_custom_command(OUTPUT ${jar}
  COMMAND ${CMAKE_COMMAND} -E copy ${classes} ${jar}
  COMMAND ${Java_JAR_EXECUTABLE} uf ${jar} ${natives} ${native}/libraries.txt ${services}
  DEPENDS splitscan_classes ${classes} ${natives})
add_custom_target(splitscan_hadoop ALL DEPENDS ${jar})
add_dependencies(splitscan_hadoop splitscan_jni)
