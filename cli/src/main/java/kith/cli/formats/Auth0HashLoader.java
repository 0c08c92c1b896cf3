package kith.cli.formats;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import kith.cli.rows.ColumnSchema;
import kith.cli.rows.InvalidRowException;
import kith.cli.rows.Row;
import kith.cli.rows.RowFile;
import kith.cli.rows.RowHandler;
import kith.cli.terminal.CommandException;
import org.jspecify.annotations.Nullable;

/**
 * Loads Auth0's hash export, keyed by user id. Any invalid row stops the import, so that no user is created without a
 * password.
 */
record Auth0HashLoader(Path path, Map<String, String> hashesByUserId) implements RowHandler {
    static Map<String, String> loadHashes(@Nullable Path path, ColumnSchema schema) {
        if (path == null) {
            return Map.of();
        }
        var loader = new Auth0HashLoader(path, new HashMap<>());
        new RowFile(path).readRows(schema, List.of(), loader);
        if (loader.hashesByUserId.isEmpty()) {
            throw CommandException.createInputError(path + ": contains no password hashes");
        }
        return loader.hashesByUserId;
    }

    @Override
    public void handleRow(long lineNumber, Row row) {
        try {
            String userId =
                    Auth0UserConverter.readUserId(row).orElseThrow(() -> new InvalidRowException("_id is missing"));
            row.readText("passwordHash").ifPresent(hash -> hashesByUserId.put(userId, hash));
        } catch (InvalidRowException e) {
            handleInvalidRow(lineNumber, e.getReason());
        }
    }

    @Override
    public void handleInvalidRow(long lineNumber, String reason) {
        throw CommandException.createInputError(path + ":" + lineNumber + ": " + reason);
    }

    @Override
    public void handleTitleLine(long lineNumber) {
        handleInvalidRow(lineNumber, "not a row of Auth0's hash export");
    }
}
