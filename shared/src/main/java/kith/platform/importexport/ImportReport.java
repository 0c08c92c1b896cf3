package kith.platform.importexport;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import kith.platform.error.ApiException;
import kith.platform.error.ErrorCode;
import kith.platform.validation.FieldReader;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The result of one import batch. Invalid rows are reported by index, and the remaining rows are imported. */
public final class ImportReport {
    public record RejectedRow(
            @JsonProperty("row") int row,
            @JsonProperty("reason") String reason) {}

    public record Note(
            @JsonProperty("row") int row,
            @JsonProperty("note") String note) {}

    public record Row<T>(int index, T value) {}

    @JsonProperty("created")
    public int created;

    @JsonProperty("existing")
    public int existing;

    @JsonProperty("selfLoops")
    public int selfLoops;

    @JsonProperty("usersCreated")
    public int usersCreated;

    @JsonProperty("refused")
    public final List<RejectedRow> rejectedRows = new ArrayList<>();

    @JsonProperty("updated")
    public int updated;

    @JsonProperty("notes")
    public final List<Note> notes = new ArrayList<>();

    public <T> List<Row<T>> parseRows(List<JsonNode> rows, Function<FieldReader, T> parser) {
        List<Row<T>> parsedRows = new ArrayList<>();
        for (int i = 0; i < rows.size(); i++) {
            int index = i;
            if (rows.get(index) instanceof ObjectNode jsonObject) {
                tryProcessRow(index, () -> parsedRows.add(new Row<>(index, parser.apply(new FieldReader(jsonObject)))));
            } else {
                rejectedRows.add(new RejectedRow(index, "The row must be a JSON object."));
            }
        }
        return parsedRows;
    }

    /**
     * Records the row as rejected if {@code action} throws an API error. Rethrows a 503, which fails the batch so that
     * the client can retry it.
     */
    public void tryProcessRow(int rowIndex, Runnable action) {
        try {
            action.run();
        } catch (ApiException e) {
            rejectRow(rowIndex, e);
        }
    }

    /** Rethrows {@code e} if it is a service failure. */
    public void rejectRow(int row, ApiException e) {
        if (e.getErrorCode() == ErrorCode.UNAVAILABLE) {
            throw e;
        }
        rejectedRows.add(new RejectedRow(row, e.getDetail()));
    }

    public void addExistingRow(int row, boolean isUpdated, List<String> rowNotes) {
        if (isUpdated) {
            updated++;
        } else {
            existing++;
        }
        addNotes(row, rowNotes);
    }

    /** Ignores {@code rowNotes} if {@code row} was rejected. */
    public void addNotes(int row, List<String> rowNotes) {
        if (!rowNotes.isEmpty() && rejectedRows.stream().noneMatch(rejectedRow -> rejectedRow.row() == row)) {
            rowNotes.forEach(note -> notes.add(new Note(row, note)));
        }
    }

    /**
     * Imports {@code rows} in batches of {@code batchSize}, and retries a failed batch row by row to identify the
     * invalid rows.
     *
     * @param batchWriter stores its rows atomically, and returns the number of rows created
     */
    public <T> void importInBatches(List<Row<T>> rows, int batchSize, ToIntFunction<List<T>> batchWriter) {
        for (List<Row<T>> batch : Lists.partition(rows, batchSize)) {
            try {
                importAndCountRows(batch, batchWriter);
            } catch (ApiException e) {
                batch.forEach(row -> tryProcessRow(row.index(), () -> importAndCountRows(List.of(row), batchWriter)));
            }
        }
    }

    private <T> void importAndCountRows(List<Row<T>> rows, ToIntFunction<List<T>> batchWriter) {
        int createdCount = batchWriter.applyAsInt(rows.stream().map(Row::value).toList());
        created += createdCount;
        existing += rows.size() - createdCount;
    }
}
