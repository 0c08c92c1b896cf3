package kith.cli.rows;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.regex.Pattern;
import kith.cli.api.Json;
import kith.cli.rows.RecordReader.TextRecord;
import kith.cli.terminal.CommandException;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import tools.jackson.databind.node.ObjectNode;

/** Reads the rows of a table whose layout is known. An empty cell is an absent value. */
record DelimitedRowReader(RowFile file, TableLayout layout, boolean backslashEscapesComma, RowHandler rowHandler) {
    private static final Pattern SPREADSHEET_ERROR = Pattern.compile(Row.SPREADSHEET_ERROR);
    private static final Pattern TOTAL_LABEL = Pattern.compile("(Grand )?(Totals?|TOTAL):?");
    private static final Pattern NUMBER_OR_EMPTY = Pattern.compile("[\\d.,]*");
    private static final Pattern LITERAL_BACKSLASH = Pattern.compile("\\\\(?!,)");

    void readRows() throws IOException {
        layout.titleLineNumbers().forEach(rowHandler::handleTitleLine);
        CSVFormat format = layout.separator()
                .createFormatBuilder()
                .setEscape(backslashEscapesComma ? Character.valueOf('\\') : null)
                .get();
        try (var recordReader = new RecordReader(file.openReader())) {
            for (long recordIndex = 0; ; recordIndex++) {
                boolean isPreamble = recordIndex < layout.preambleLineCount();
                boolean isComment = layout.allowsComments() && recordReader.peekCharacter() == '#';
                TextRecord record = recordReader.readRecord(isPreamble || isComment ? null : layout.separator());
                if (record == null) {
                    return;
                }
                if (record.unclosedQuote()) {
                    throw createQuoteException(record);
                } else if (record.oversized()) {
                    rowHandler.handleInvalidRow(record.lineNumber(), RecordReader.OVERSIZED_MESSAGE);
                } else if (!isPreamble && !isComment) {
                    parseRecord(record, format);
                } else if (!isPreamble
                        && SPREADSHEET_ERROR.matcher(record.text()).lookingAt()) {
                    rowHandler.handleInvalidRow(
                            record.lineNumber(), "starts with a spreadsheet error value instead of a user reference");
                }
            }
        }
    }

    private void parseRecord(TextRecord record, CSVFormat format) {
        String text =
                backslashEscapesComma ? LITERAL_BACKSLASH.matcher(record.text()).replaceAll("$0$0") : record.text();
        List<CSVRecord> parsedRecords;
        try (CSVParser parser = CSVParser.parse(text, format)) {
            parsedRecords = parser.getRecords();
        } catch (IOException | UncheckedIOException _) {
            throw createQuoteException(record);
        }
        parsedRecords.forEach(parsedRecord -> emitRow(record.lineNumber(), parsedRecord));
    }

    private CommandException createQuoteException(TextRecord record) {
        return file.createFileException("invalid quoting in the row after line " + (record.lineNumber() - 1)
                + "; quote the whole cell, and double each quote inside it");
    }

    private static boolean isTotalRow(List<String> cells) {
        return !cells.isEmpty()
                && TOTAL_LABEL.matcher(cells.getFirst()).matches()
                && cells.stream().skip(1).allMatch(NUMBER_OR_EMPTY.asMatchPredicate());
    }

    private void emitRow(long lineNumber, CSVRecord record) {
        List<String> cells = layout.separator().extractCells(record);
        List<String> columnNames = layout.columnNames();
        if (cells.size() > columnNames.size()) {
            rowHandler.handleInvalidRow(
                    lineNumber,
                    "has " + cells.size() + " columns, not " + columnNames.size()
                            + "; quote each value that contains the separator");
        } else if (record.size() == 1 && cells.size() == 1 && columnNames.size() > 1) {
            rowHandler.handleInvalidRow(lineNumber, "has one column; use the same separator as the other rows");
        } else if (columnNames.size() > 1 && isTotalRow(cells)) {
            rowHandler.handleInvalidRow(lineNumber, "is a spreadsheet's total row, not data; delete it");
        } else if (!cells.isEmpty()) {
            ObjectNode fields = Json.createObject();
            for (int i = 0; i < columnNames.size(); i++) {
                if (!columnNames.get(i).isBlank()) {
                    fields.put(
                            columnNames.get(i),
                            i < cells.size() && !cells.get(i).isEmpty() ? cells.get(i) : null);
                }
            }
            rowHandler.handleRow(lineNumber, new Row(fields, true));
        }
    }
}
