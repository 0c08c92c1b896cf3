package kith.functions.stream;

import static java.util.stream.Collectors.toMap;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import kith.platform.dynamodb.Item;
import kith.platform.dynamodb.Table;
import kith.platform.event.StreamRecord;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import tools.jackson.databind.JsonNode;

/** Decodes the records of a Lambda event from a DynamoDB stream, whose keys and images are in DynamoDB JSON. */
public final class StreamRecordDecoder {
    private StreamRecordDecoder() {}

    public static StreamRecord decodeRecord(JsonNode record) {
        // arn:aws:dynamodb:REGION:ACCOUNT:table/NAME/stream/LABEL
        Table table = Table.getByPhysicalName(Splitter.on('/')
                .splitToList(record.path("eventSourceARN").asString())
                .get(1));
        JsonNode streamData = record.path("dynamodb");
        return new StreamRecord(
                table.extractKey(new Item(decodeAttributes(streamData.required("Keys")))),
                decodeImage(streamData.get("OldImage")),
                decodeImage(streamData.get("NewImage")));
    }

    private static @Nullable Item decodeImage(@Nullable JsonNode image) {
        return image == null ? null : new Item(decodeAttributes(image));
    }

    private static Map<String, AttributeValue> decodeAttributes(JsonNode attributes) {
        return attributes.propertyStream().collect(toMap(Map.Entry::getKey, entry -> decodeValue(entry.getValue())));
    }

    /** {@code typedValue} has one property, whose name is the type descriptor. */
    private static AttributeValue decodeValue(JsonNode typedValue) {
        Map.Entry<String, JsonNode> property = Iterables.getOnlyElement(typedValue.properties());
        JsonNode value = property.getValue();
        return switch (property.getKey()) {
            case "S" -> AttributeValue.fromS(value.asString());
            case "N" -> AttributeValue.fromN(value.asString());
            case "B" -> AttributeValue.fromB(decodeBinary(value));
            case "BOOL" -> AttributeValue.fromBool(value.asBoolean());
            case "NULL" -> AttributeValue.fromNul(value.asBoolean());
            case "M" -> AttributeValue.fromM(decodeAttributes(value));
            case "L" -> AttributeValue.fromL(decodeElements(value, StreamRecordDecoder::decodeValue));
            case "SS" -> AttributeValue.fromSs(decodeElements(value, JsonNode::asString));
            case "NS" -> AttributeValue.fromNs(decodeElements(value, JsonNode::asString));
            case "BS" -> AttributeValue.fromBs(decodeElements(value, StreamRecordDecoder::decodeBinary));
            default ->
                throw new IllegalArgumentException("Unknown attribute type descriptor " + property.getKey() + ".");
        };
    }

    private static <T> List<T> decodeElements(JsonNode array, Function<JsonNode, T> decoder) {
        return array.valueStream().map(decoder).toList();
    }

    private static SdkBytes decodeBinary(JsonNode base64Text) {
        return SdkBytes.fromByteArray(Base64.getDecoder().decode(base64Text.asString()));
    }
}
