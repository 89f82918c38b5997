/* Hadoop's own reader and the drop-in for it, in one warm JVM on $HADOOP_CLASSPATH. */
#pragma once

#include "subjects/subject.h"

void add_hadoop_readers(subject_list *list, const subject *model);
