package kith.graph;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.graph.GraphBuilder;
import com.google.common.graph.MutableGraph;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import kith.support.ApiTestClient;
import kith.support.TestStack;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class SeparationDegreeTest {
    private final TestStack kith = TestStack.getSharedInstance();

    @Test
    void degreesMutualFriendsAndSuggestionsMatchReferenceImplementation() {
        var random = new Random(3);
        List<ApiTestClient> users = kith.createUsers(70);
        MutableGraph<String> graph = GraphBuilder.undirected().build();
        users.forEach(user -> graph.addNode(user.id()));
        while (graph.edges().size() < 95) {
            int userIndex = random.nextInt(69);
            graph.putEdge(
                    users.get(userIndex).id(),
                    users.get(userIndex + 1 + random.nextInt(Math.min(12, 69 - userIndex)))
                            .id());
        }
        kith.importRows(
                "friendships",
                graph.edges().stream().map(edge -> Map.of("fromId", edge.nodeU(), "toId", edge.nodeV())));
        Set<String> labels = new HashSet<>();
        for (ApiTestClient viewer : users) {
            Set<String> friendIds = graph.adjacentNodes(viewer.id());
            Map<String, Integer> distanceByUserId = computeDistances(graph, viewer.id());
            ToIntFunction<String> countMutualFriends =
                    id -> Sets.intersection(friendIds, graph.adjacentNodes(id)).size();
            assertThat(viewer.listIds("/v1/me/suggestions?limit=100"))
                    .isEqualTo(Maps.filterValues(distanceByUserId, hopCount -> hopCount == 2).keySet().stream()
                            .sorted(Comparator.comparingInt(countMutualFriends)
                                    .reversed()
                                    .thenComparing(id -> id))
                            .toList());
            for (int i = 0; i < 12; i++) {
                ApiTestClient target = users.get(random.nextInt(70));
                int maxDegree = 1 + random.nextInt(6);
                int hopCount = distanceByUserId.getOrDefault(target.id(), 99);
                JsonNode result = viewer.sendGet(target.buildUserPath("/degree?max=" + maxDegree))
                        .assertStatus(200)
                        .parseJson();
                labels.add(result.path("label").asString());
                assertThat(result.path("label").asString())
                        .isEqualTo(hopCount <= maxDegree ? "" + hopCount : maxDegree + "+");
                assertThat(result.path("exact").asBoolean()).isTrue();
                if (hopCount > 0 && hopCount <= maxDegree) {
                    List<String> path = ImmutableList.<String>builder()
                            .add(viewer.id())
                            .addAll(result.path("via").findValuesAsString("id"))
                            .add(target.id())
                            .build();
                    assertThat(IntStream.range(1, path.size())
                                    .filter(pathIndex ->
                                            graph.hasEdgeConnecting(path.get(pathIndex - 1), path.get(pathIndex))))
                            .hasSize(hopCount);
                }
                assertThat(viewer.listIds(target.buildUserPath("/mutual-friends?limit=1")))
                        .containsExactlyInAnyOrderElementsOf(
                                Sets.intersection(friendIds, graph.adjacentNodes(target.id())));
            }
        }
        assertThat(labels).contains("0", "1", "2", "3", "4", "5", "6", "3+", "6+");
    }

    private static Map<String, Integer> computeDistances(MutableGraph<String> graph, String startUserId) {
        Map<String, Integer> distanceByUserId = new HashMap<>(Map.of(startUserId, 0));
        for (var queue = new ArrayDeque<>(List.of(startUserId)); !queue.isEmpty(); ) {
            String userId = queue.remove();
            graph.adjacentNodes(userId).stream()
                    .filter(neighborId ->
                            distanceByUserId.putIfAbsent(neighborId, distanceByUserId.get(userId) + 1) == null)
                    .forEach(queue::add);
        }
        return distanceByUserId;
    }
}
