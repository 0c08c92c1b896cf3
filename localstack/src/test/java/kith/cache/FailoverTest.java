package kith.cache;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.function.Supplier;
import kith.platform.dynamodb.Table;
import kith.support.ApiTestClient;
import kith.support.TestResponse;
import kith.support.TestStack;
import org.junit.jupiter.api.Test;

class FailoverTest {
    @Test
    void delayedInvalidationRepairsEveryRegionWithin60SecondsAfterFailover() throws IOException {
        try (var kith = new TestStack(Map.of())) {
            ApiTestClient viewer = kith.createUser();
            ApiTestClient deletedUser = kith.createUser();
            ApiTestClient author = kith.createUser();
            ApiTestClient blocker = kith.createUser();
            ApiTestClient removedFriend = kith.createUser();
            ApiTestClient requester = kith.createUser();
            ApiTestClient privateFriend = kith.createUser();
            ApiTestClient loggedOutUser = kith.createUser();
            author.sendPatch("/v1/me", "{'discoverableByEmail':true}").assertStatus(200);
            String postId = author.createPost("hello");
            viewer.createFriendship(removedFriend);
            viewer.createFriendship(privateFriend);
            privateFriend.createFriendship(kith.createUser());
            kith.waitUntilStreamsDrained();
            kith.drainInvalidationsAt(Instant.now());

            Map<String, Supplier<TestResponse>> reads = ImmutableMap.<String, Supplier<TestResponse>>builder()
                    .put("deleted account", () -> viewer.sendGet(deletedUser.buildUserPath("")))
                    .put("deleted post", () -> viewer.sendGet("/v1/posts/" + postId))
                    .put(
                            "email",
                            () -> viewer.sendPost("/v1/users/lookup", "{'email':'%s@example.com'}", author.username()))
                    .put("username", () -> viewer.sendPost("/v1/users/lookup", "{'username':'renamed'}"))
                    .put("block", () -> viewer.sendGet(blocker.buildUserPath("")))
                    .put("block list", () -> blocker.sendGet("/v1/me/blocks"))
                    .put("session", () -> loggedOutUser.sendGet("/v1/me"))
                    .put("friends", () -> viewer.sendGet(viewer.buildUserPath("/friends")))
                    .put("incoming", () -> viewer.sendGet("/v1/me/friend-requests"))
                    .put("outgoing", () -> requester.sendGet("/v1/me/friend-requests?direction=outgoing"))
                    .put("following", () -> viewer.sendGet(viewer.buildUserPath("/following")))
                    .put("follower count", () -> viewer.sendGet(requester.buildUserPath("/stats")))
                    .put("private friends", () -> viewer.sendGet("/v1/me/suggestions"))
                    .buildOrThrow();
            Supplier<Map<String, String>> readAll = () -> Map.copyOf(Maps.transformValues(
                    reads, read -> read.get().httpResponse().body()));
            Map<String, String> staleBodies = readAll.get();
            kith.redis.copyKeysToReplica();

            Instant writeTime = kith.frozenTime;
            kith.appliesDelayedInvalidations = true;
            kith.operatorClient
                    .sendDelete("/v1/admin/users/" + deletedUser.id())
                    .assertStatus(202);
            author.sendDelete("/v1/posts/" + postId).assertStatus(204);
            author.sendPatch("/v1/me", "{'discoverableByEmail':false,'username':'renamed'}")
                    .assertStatus(200);
            blocker.sendPut("/v1/me/blocks/" + viewer.id()).assertStatus(204);
            loggedOutUser.sendDelete("/v1/sessions/current").assertStatus(204);
            viewer.sendDelete("/v1/me/friends/" + removedFriend.id()).assertStatus(204);
            requester.sendPut("/v1/me/friends/" + viewer.id()).assertStatus(200);
            viewer.sendPut("/v1/me/following/" + requester.id()).assertStatus(204);
            privateFriend.sendPatch("/v1/me", "{'privateConnections':true}").assertStatus(200);
            kith.waitUntilStreamsDrained();
            Map<String, String> updatedBodies = readAll.get();
            assertThat(Maps.difference(staleBodies, updatedBodies).entriesInCommon())
                    .isEmpty();

            // The failover also loses any invalidation that ran within 30 seconds of its write.
            kith.frozenTime = writeTime.plusSeconds(30);
            kith.localStack.getEventSourceMappings().waitUntilDrained(Duration.ofSeconds(1), Table.INVALIDATIONS);
            kith.redis.promoteReplica();
            assertThat(Maps.difference(readAll.get(), updatedBodies).entriesInCommon())
                    .isEmpty();

            kith.drainInvalidationsAt(writeTime.plusSeconds(60));
            assertThat(readAll.get()).isEqualTo(updatedBodies);
            assertThat(kith.runAudit(false)).isEmpty();
        }
    }
}
