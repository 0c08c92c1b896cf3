package kith.cli.rows;

/** Receives a file's rows in order. Line numbers start at 1. */
public interface RowHandler {
    void handleRow(long lineNumber, Row row);

    void handleInvalidRow(long lineNumber, String reason);

    /** Called for a line above the table that is skipped as a title. */
    void handleTitleLine(long lineNumber);
}
