package kith.bench.baseline;

import io.lettuce.core.RedisClient;
import java.util.Map;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** Cold-start baseline: one Redis read and one DynamoDB read, with default client settings. */
public final class BaselineFunction {
    private BaselineFunction() {}

    public static void main(String[] arguments) {
        RedisClient.create(System.getenv("KITH_REDIS_URL")).connect().sync().get("missing-key");
        DynamoDbClient.builder()
                .httpClient(Apache5HttpClient.create())
                .build()
                .getItem(request ->
                        request.tableName("kith-Users").key(Map.of("id", AttributeValue.fromS("missing-user"))));
        Runtime.getRuntime().halt(0);
    }
}
