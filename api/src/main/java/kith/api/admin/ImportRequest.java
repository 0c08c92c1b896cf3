package kith.api.admin;

import kith.api.http.RequestReader;
import kith.importexport.DatasetRegistry;
import kith.platform.importexport.Dataset;
import kith.platform.importexport.ImportBatch;
import kith.platform.validation.FieldParsers;
import kith.platform.validation.FieldReader;

/** A batch of rows for the dataset in the path. */
record ImportRequest(Dataset dataset, ImportBatch batch) {
    private static final int MAX_ROWS = 1000;

    static ImportRequest parse(RequestReader reader, DatasetRegistry datasets) {
        Dataset dataset = datasets.getDataset(reader.getPathParameter("kind"));
        FieldReader body = reader.readBatchBody();
        var rows = body.readRequired("rows", value -> {
            FieldParsers.requireValid(
                    value.isArray() && value.size() <= MAX_ROWS, "must be an array of at most " + MAX_ROWS + " rows");
            return value.valueStream().toList();
        });
        boolean createUsers =
                body.readOptional("createUsers", FieldParsers.BOOLEAN).orElse(false);
        boolean dryRun = body.readOptional("dryRun", FieldParsers.BOOLEAN).orElse(false);
        boolean update = body.readOptional("update", FieldParsers.BOOLEAN).orElse(false);
        body.throwIfInvalid();
        return new ImportRequest(dataset, new ImportBatch(rows.get(), createUsers, update, dryRun));
    }
}
