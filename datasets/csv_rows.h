/* Rows of CSV with quotes. */
#pragma once

#include "text_maker.h"

/* An export of reviews, after a header. Fields are quoted only where they must be. */
void quoted_row(text_maker *maker);
void excel_row(text_maker *maker);
void stray_quote_row(text_maker *maker);
/* These have every column, since other programs refuse a row that lacks some. */
void last_row(text_maker *maker, size_t length);
void last_excel_row(text_maker *maker, size_t length);

void row_of_quotes(text_maker *maker);
void empty_rows(text_maker *maker, size_t length);
