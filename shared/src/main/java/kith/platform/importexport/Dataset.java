package kith.platform.importexport;

import java.util.function.Function;
import kith.platform.paging.Page;
import org.jspecify.annotations.Nullable;

/**
 * One kind of data that operators export and import.
 *
 * @param name the last segment of the export and import paths
 * @param exporter returns rows in the format that {@code importer} reads, and omits the data of deleted users
 */
public record Dataset(
        String name, Function<@Nullable String, Page<?>> exporter, Function<ImportBatch, ImportReport> importer) {
    public static final int PAGE_SIZE = 1000;
}
