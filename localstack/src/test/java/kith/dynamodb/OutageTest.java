package kith.dynamodb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.URI;
import java.util.Map;
import kith.support.ApiTestClient;
import kith.support.FaultInjectingProxy;
import kith.support.TestRedis;
import kith.support.TestStack;
import org.junit.jupiter.api.Test;

class OutageTest {
    @Test
    void redisOutageAllowsReadsCommitsRevocationsAndRejectsOtherWrites() throws IOException {
        try (var kith = new TestStack(Map.of())) {
            ApiTestClient ann = kith.createUser();
            ApiTestClient bob = kith.createUser();
            ann.createFriendship(bob);
            kith.waitUntilStreamsDrained();
            kith.redis.runWhileStopped(() -> {
                assertThat(ann.listIds(ann.buildUserPath("/friends"))).containsExactly(bob.id());
                ann.sendPatch("/v1/me", "{'bio':'lost'}").assertStatus(503, "unavailable");
                kith.anonymousClient
                        .sendLogin(ann.username(), TestStack.PASSWORD)
                        .assertStatus(503, "unavailable");
                bob.sendDelete("/v1/sessions").assertStatus(503, "unavailable");
                bob.sendGet("/v1/me").assertStatus(401);
            });
            await().until(() -> ann.sendPatch("/v1/me", "{}").getStatus() == 200);
            assertThat(ann.sendGet("/v1/me").getTextField("bio")).isEqualTo("null");
            bob.sendGet("/v1/me").assertStatus(401);
        }
    }

    @Test
    void requestsRecoverFromUnresponsiveStoresAndHalfOpenConnections() throws IOException {
        var redis = new TestRedis(false);
        try (var redisProxy = new FaultInjectingProxy(redis.getPort());
                var storeProxy = new FaultInjectingProxy(
                        URI.create(TestStack.getStoreUrl()).getPort());
                var kith = new TestStack(
                        redis,
                        Map.of(
                                "KITH_REDIS_URL",
                                "redis://127.0.0.1:" + redisProxy.getPort(),
                                "KITH_AWS_ENDPOINT",
                                "http://127.0.0.1:" + storeProxy.getPort()))) {
            ApiTestClient ann = kith.createUser();
            kith.waitUntilStreamsDrained();
            redisProxy.blackholeOpenConnections();
            ann.sendPatch("/v1/me", "{}").assertStatus(200);

            redisProxy.dropsTraffic = true;
            ann.sendGet("/v1/me").assertStatus(200);
            ann.sendPatch("/v1/me", "{}").assertStatus(503);
            redisProxy.restoreConnections();
            await().until(() -> ann.sendPatch("/v1/me", "{}").getStatus() == 200
                    && ann.sendGet("/v1/me").getStatus() == 200);

            storeProxy.dropsTraffic = true;
            ann.sendGet("/v1/me").assertStatus(200);
            ann.sendPatch("/v1/me", "{}").assertStatus(503);
            storeProxy.restoreConnections();
            await().until(() -> ann.sendPatch("/v1/me", "{}").getStatus() == 200);
        }
    }
}
