package kith.cli.rows;

import java.util.List;

/** The expected columns of a dataset, used to detect a table's header and separator. */
public interface ColumnSchema {
    /** Returns the number of recognized {@linkplain Row#normalizeFieldName keys}, or 0 if {@code keys} cannot be a header. */
    int countRecognizedColumns(List<String> keys);

    /**
     * Returns whether the recognized {@code keys} are more likely data than a header, given the other lines' {@code
     * otherKeys}.
     */
    default boolean isLikelyDataRow(List<String> keys, List<String> otherKeys) {
        return false;
    }

    /**
     * Returns the column names for a table without a header, or an empty list if {@code cells} does not determine them.
     */
    default List<String> inferColumnNames(List<String> cells) {
        return List.of();
    }

    /** Edge lists allow space separators and {@code #} comments. In other datasets, both would corrupt free text. */
    default boolean isEdgeList() {
        return false;
    }

    /** Whether a table with this header writes a comma inside a cell as {@code \,}. */
    default boolean usesBackslashEscapes(List<String> keys) {
        return false;
    }

    /** Returns a typical header for error messages. */
    String getExampleHeader();
}
