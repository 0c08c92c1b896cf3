package kith.soak;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lettuce.core.MigrateArgs;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.cluster.SlotHash;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import kith.local.process.ServerProcess;
import kith.support.TestRedis;
import kith.support.TestStack;
import org.junit.jupiter.api.Test;

/** Runs the workload on a Redis Cluster of three shards with replicas, TLS and password authentication. */
class RedisClusterTest {
    @Test
    void reshardingAndFailoverPreserveGuarantees() throws IOException {
        try (var kith = new TestStack(new TestRedis(true), Map.of())) {
            TestRedis redis = kith.redis;
            var workload = new Workload(kith, List.of(kith.localStack.getUrl()));
            var stopRequested = new AtomicBoolean();
            var workloadFuture = CompletableFuture.runAsync(
                    () -> workload.runActors(1, () -> !stopRequested.get()), Thread::startVirtualThread);
            Runnable waitForSuccessfulRequests = () -> {
                int initialSuccessCount = workload.statusCounts.count(200);
                await().atMost(Duration.ofMinutes(1))
                        .until(() -> workload.statusCounts.count(200) > initialSuccessCount + 300
                                && kith.anonymousClient.sendGet("/health").getStatus() == 200);
            };
            try {
                waitForSuccessfulRequests.run();
                assertThat(migrateNonEmptySlots(redis, redis.nodes.get(0), redis.nodes.get(1)))
                        .isPositive();
                waitForSuccessfulRequests.run();
                redis.runOnNode(redis.nodes.get(4), replica -> replica.clusterFailover(false));
                waitForPromotion(redis, redis.nodes.get(4));
                waitForSuccessfulRequests.run();
            } finally {
                stopRequested.set(true);
                workloadFuture.join();
            }
            workload.checkFinalState();
            assertThat(workload.violations).isEmpty();

            // A crash may lose cache deletes, which guarantee P2 permits, so this step only asserts that requests
            // succeed again.
            redis.nodes.get(2).getProcessHandle().destroyForcibly();
            waitForPromotion(redis, redis.nodes.get(5));
            await().atMost(Duration.ofMinutes(1))
                    .untilAsserted(() -> kith.createUsers(20)
                            .forEach(user -> user.sendPatch("/v1/me", "{}").assertStatus(200)));
        }
    }

    private static void waitForPromotion(TestRedis redis, ServerProcess replica) {
        await().atMost(Duration.ofMinutes(1))
                .until(() ->
                        redis.runOnNode(replica, RedisCommands::role).getFirst().equals("master"));
    }

    private static int migrateNonEmptySlots(TestRedis redis, ServerProcess source, ServerProcess target) {
        return redis.runOnNode(
                source,
                sourceCommands -> redis.runOnNode(target, targetCommands -> {
                    List<Integer> slots = sourceCommands.keys("*").stream()
                            .map(SlotHash::getSlot)
                            .distinct()
                            .toList();
                    for (int slot : slots) {
                        targetCommands.clusterSetSlotImporting(slot, sourceCommands.clusterMyId());
                        sourceCommands.clusterSetSlotMigrating(slot, targetCommands.clusterMyId());
                        for (var keys = sourceCommands.clusterGetKeysInSlot(slot, 100);
                                !keys.isEmpty();
                                keys = sourceCommands.clusterGetKeysInSlot(slot, 100)) {
                            sourceCommands.migrate(
                                    "127.0.0.1",
                                    target.getPort(),
                                    0,
                                    5000,
                                    MigrateArgs.Builder.keys(keys)
                                            .auth(redis.getSettings().get("KITH_REDIS_PASSWORD")));
                        }
                        targetCommands.clusterSetSlotNode(slot, targetCommands.clusterMyId());
                        sourceCommands.clusterSetSlotNode(slot, targetCommands.clusterMyId());
                    }
                    return slots.size();
                }));
    }
}
