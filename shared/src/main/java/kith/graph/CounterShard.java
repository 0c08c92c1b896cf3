package kith.graph;

import java.util.Map;
import kith.platform.dynamodb.Key;
import kith.platform.dynamodb.Table;
import kith.platform.id.UserId;

/**
 * One item of the Counts table. A user's edge and post counters are in the primary shard, which is updated in the
 * transaction of each edge or post and therefore enforces the limits. The follower counter is updated by the stream
 * consumer, and is distributed over several shards to avoid a hot key.
 *
 * @param revision incremented by every write, so that the audit can count items concurrently with writes
 */
record CounterShard(Key key, Map<Counter, Long> counts, long revision) {
    private static final int FOLLOWER_SHARD_COUNT = 8;

    static CounterShard createEmpty(Key key) {
        return new CounterShard(key, Map.of(), 0);
    }

    static Key buildPrimaryShardKey(UserId userId) {
        return Table.COUNTS.buildKey(userId, "own");
    }

    static Key buildFollowerShardKey(Edge follow) {
        return Table.COUNTS.buildKey(follow.to(), "followers" + follow.from().value() % FOLLOWER_SHARD_COUNT);
    }

    UserId getUserId() {
        return UserId.of(key.partitionValue());
    }

    long getCount(Counter counter) {
        return counts.getOrDefault(counter, 0L);
    }
}
