package kith.platform.importexport;

import java.util.List;
import tools.jackson.databind.JsonNode;

/** Rows to import. Each row is validated separately, so that an invalid one does not reject the others. */
public record ImportBatch(List<JsonNode> rows, boolean createUsers, boolean update, boolean dryRun) {}
