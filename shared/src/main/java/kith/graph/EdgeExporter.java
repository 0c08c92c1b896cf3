package kith.graph;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Instant;
import kith.platform.id.UserId;
import kith.platform.importexport.Dataset;
import kith.platform.paging.Page;
import org.jspecify.annotations.Nullable;

/** Exports the edges between existing users. A friendship is exported once. */
record EdgeExporter(EdgeRepository edgeRepository, DanglingEdgeReconciler danglingEdgeReconciler) {
    record EdgeRow(
            @JsonProperty("fromId") UserId fromId,
            @JsonProperty("toId") UserId toId,
            @JsonProperty("since") Instant since) {}

    Page<EdgeRow> exportEdges(EdgeType edgeType, @Nullable String cursor) {
        Page<Edge> edges = edgeRepository
                .scanEdges(edgeType.table, cursor, Dataset.PAGE_SIZE)
                .filterItems(edge -> edge.type() == edgeType
                        && (edgeType != EdgeType.FRIEND || edge.from().compareTo(edge.to()) < 0));
        return new Page<>(danglingEdgeReconciler.filterEdgesBetweenExistingUsers(edges.items()), edges.next())
                .mapItems(edge -> new EdgeRow(edge.from(), edge.to(), edge.since()));
    }
}
