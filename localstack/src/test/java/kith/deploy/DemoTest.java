package kith.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import kith.local.DemoDataSeeder;
import kith.platform.dynamodb.Key;
import kith.platform.dynamodb.Table;
import kith.platform.dynamodb.TransactionWrite;
import kith.support.ApiTestClient;
import kith.support.TestStack;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class DemoTest {
    private static final Key MARKER_KEY = Table.IDEMPOTENCY_KEYS.buildKey("local-demo");
    private static final String POSTS_PATH = "/v1/admin/exports/posts";

    @Test
    void seedingRepeatsOnlyAfterInterruption() throws IOException {
        try (var kith = new TestStack(Map.of())) {
            DemoDataSeeder.seedDemoData(kith.localStack.getApplication());
            ApiTestClient mei =
                    kith.anonymousClient.withSessionFrom(kith.anonymousClient.sendLogin("mei", "kith-demo-2027"));
            mei.sendDelete("/v1/posts/"
                            + mei.listIds(mei.buildUserPath("/posts")).getFirst())
                    .assertStatus(204);
            List<JsonNode> remainingPosts = kith.operatorClient.listAllPages(POSTS_PATH);

            // An earlier version wrote no marker.
            kith.getStore().writeTransaction(TransactionWrite.createDelete(MARKER_KEY));
            assertThat(DemoDataSeeder.seedDemoData(kith.localStack.getApplication()))
                    .contains("already exists");
            assertThat(kith.operatorClient.listAllPages(POSTS_PATH)).isEqualTo(remainingPosts);

            // A kill during seeding leaves a marker that is not complete.
            kith.getStore().putItem(MARKER_KEY.table(), MARKER_KEY.toItem());
            DemoDataSeeder.seedDemoData(kith.localStack.getApplication());
            assertThat(kith.operatorClient.listAllPages(POSTS_PATH)).hasSize(remainingPosts.size() + 1);
        }
    }
}
