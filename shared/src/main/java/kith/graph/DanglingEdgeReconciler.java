package kith.graph;

import com.google.common.collect.Sets;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import kith.account.AccountRepository;
import kith.platform.audit.Discrepancy;
import kith.platform.audit.ReconcileMode;
import kith.platform.id.UserId;

/** Removes edges to deleted users that were written concurrently with the purge job. */
public final class DanglingEdgeReconciler {
    private final AccountRepository accountRepository;
    private final RelationshipService relationshipService;

    public DanglingEdgeReconciler(AccountRepository accountRepository, RelationshipService relationshipService) {
        this.accountRepository = accountRepository;
        this.relationshipService = relationshipService;
    }

    public List<Edge> filterEdgesBetweenExistingUsers(List<Edge> edges) {
        Set<UserId> existingUserIds = accountRepository
                .findAccounts(edges.stream()
                        .flatMap(edge -> Stream.of(edge.from(), edge.to()))
                        .toList())
                .keySet();
        return edges.stream()
                .filter(edge -> existingUserIds.contains(edge.from()) && existingUserIds.contains(edge.to()))
                .toList();
    }

    @CanIgnoreReturnValue
    public List<Discrepancy> reconcileEdges(List<Edge> edges, ReconcileMode mode) {
        List<Edge> danglingEdges =
                List.copyOf(Sets.difference(Set.copyOf(edges), Set.copyOf(filterEdgesBetweenExistingUsers(edges))));
        if (mode.isRepairEnabled()) {
            relationshipService.deleteEdgesOfDeletedUser(danglingEdges);
        }
        return danglingEdges.stream()
                .map(edge -> Discrepancy.of("edge", edge.buildKey(), false, true, mode.isRepairEnabled()))
                .toList();
    }
}
