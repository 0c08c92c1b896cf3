package kith.graph;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import kith.platform.audit.Discrepancy;
import kith.platform.audit.ReconcileMode;
import kith.platform.cache.DelayedInvalidator;
import kith.platform.dynamodb.Key;
import kith.platform.dynamodb.Table;
import kith.platform.dynamodb.WriteConflictException;
import kith.platform.id.UserId;

/** Reconciles a user's counters with the items that they count. */
public final class CounterReconciler {

    /**
     * Above this limit, counting a user's followers exceeds the function timeout. Each follower item is still audited.
     */
    private static final int MAX_COUNTED_FOLLOWERS = 1_000_000;

    private final CounterRepository counterRepository;
    private final EdgeRepository edgeRepository;
    private final FollowerRepository followerRepository;
    private final DelayedInvalidator invalidator;

    public CounterReconciler(
            CounterRepository counterRepository,
            EdgeRepository edgeRepository,
            FollowerRepository followerRepository,
            DelayedInvalidator invalidator) {
        this.counterRepository = counterRepository;
        this.edgeRepository = edgeRepository;
        this.followerRepository = followerRepository;
        this.invalidator = invalidator;
    }

    public List<Discrepancy> reconcileCounters(UserId userId, ReconcileMode mode) {
        // The counters are read before the items, so an unchanged revision proves that the items were not modified in
        // between.
        Map<Key, CounterShard> storedShards =
                Maps.uniqueIndex(counterRepository.queryShards(userId), CounterShard::key);
        Map<Key, Multiset<Counter>> itemCountsByShard = countItems(userId);
        List<Discrepancy> discrepancies = new ArrayList<>();
        boolean isCountComplete = itemCountsByShard.values().stream()
                        .mapToInt(itemCounts -> itemCounts.count(Counter.FOLLOWERS))
                        .sum()
                <= MAX_COUNTED_FOLLOWERS;
        for (Key key : isCountComplete
                ? Sets.union(storedShards.keySet(), itemCountsByShard.keySet())
                : Set.of(CounterShard.buildPrimaryShardKey(userId))) {
            CounterShard shard = storedShards.getOrDefault(key, CounterShard.createEmpty(key));
            Multiset<Counter> itemCounts = itemCountsByShard.getOrDefault(key, ImmutableMultiset.of());
            if (Stream.of(Counter.values()).anyMatch(counter -> shard.getCount(counter) != itemCounts.count(counter))) {
                try {
                    counterRepository.repairShard(shard, itemCounts, mode);
                    invalidator.invalidateKeys(List.of(GraphCacheRegions.STATS.buildKey(userId)));
                    discrepancies.add(Discrepancy.of(
                            "count",
                            key,
                            !itemCounts.isEmpty(),
                            storedShards.containsKey(key),
                            mode.isRepairEnabled()));
                } catch (WriteConflictException conflict) {
                    // The items were modified during the count. The next audit counts them again.
                }
            }
        }
        return discrepancies;
    }

    /** Returns whether the items of {@code userId} in the Friendships table match the user's counters. */
    boolean hasConsistentFriendshipCounts(UserId userId) {
        CounterShard primaryShard = counterRepository.getPrimaryShard(userId);
        Multiset<EdgeType> itemCounts = edgeRepository
                .queryEdges(Table.FRIENDSHIPS, userId)
                .map(Edge::type)
                .collect(ImmutableMultiset.toImmutableMultiset());
        return Stream.of(EdgeType.FRIEND, EdgeType.OUTGOING, EdgeType.INCOMING)
                .allMatch(edgeType -> primaryShard.getCount(edgeType.counter) == itemCounts.count(edgeType));
    }

    private Map<Key, Multiset<Counter>> countItems(UserId userId) {
        Multiset<Counter> primaryCounts = HashMultiset.create();
        EdgeOperation.BLOCK.tablesToRead.forEach(table ->
                edgeRepository.queryEdges(table, userId).forEach(edge -> primaryCounts.add(edge.type().counter)));
        primaryCounts.add(Counter.POSTS, counterRepository.countPostItems(userId));
        Map<Key, Multiset<Counter>> itemCountsByShard =
                new HashMap<>(Map.of(CounterShard.buildPrimaryShardKey(userId), primaryCounts));
        followerRepository
                .queryFollowers(userId)
                .limit(MAX_COUNTED_FOLLOWERS + 1)
                .forEach(follow -> itemCountsByShard
                        .computeIfAbsent(CounterShard.buildFollowerShardKey(follow), _ -> HashMultiset.create())
                        .add(Counter.FOLLOWERS));
        return itemCountsByShard;
    }
}
