package kith.dynamodb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import kith.functions.stream.StreamRecordDecoder;
import kith.platform.dynamodb.Item;
import kith.platform.dynamodb.Table;
import kith.platform.event.StreamRecord;
import kith.platform.json.Json;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

class StreamRecordDecoderTest {
    private static StreamRecord decodeNewImage(String imageJson) {
        return StreamRecordDecoder.decodeRecord(Json.readTree("""
                {"eventSourceARN": "arn:aws:dynamodb:us-east-1:000000000000:table/kith-Posts/stream/1",
                 "dynamodb": {"Keys": {"userId": {"S": "author"}, "serial": {"S": "first"}}, "NewImage": %s}}
                """.formatted(imageJson)));
    }

    @Test
    void decodeRecordPreservesEveryAttributeType() {
        StreamRecord record = decodeNewImage("""
                {"text": {"S": "你好"}, "number": {"N": "12345678901234567890123456789012345.678"},
                 "binary": {"B": "AP8="}, "flag": {"BOOL": false}, "null": {"NULL": true},
                 "texts": {"SS": ["a", ""]}, "numbers": {"NS": ["1", "-2.50"]}, "binaries": {"BS": ["AP8=", ""]},
                 "list": {"L": [{"M": {"S": {"N": "1"}}}, {"L": []}, {"M": {}}]}}
                """);
        SdkBytes bytes = SdkBytes.fromByteArray(new byte[] {0, -1});
        assertThat(record.key()).isEqualTo(Table.POSTS.buildKey("author", "first"));
        assertThat(record.oldImage()).isNull();
        assertThat(record.newImage())
                .isEqualTo(new Item(Map.of(
                        "text", AttributeValue.fromS("你好"),
                        "number", AttributeValue.fromN("12345678901234567890123456789012345.678"),
                        "binary", AttributeValue.fromB(bytes),
                        "flag", AttributeValue.fromBool(false),
                        "null", AttributeValue.fromNul(true),
                        "texts", AttributeValue.fromSs(List.of("a", "")),
                        "numbers", AttributeValue.fromNs(List.of("1", "-2.50")),
                        "binaries", AttributeValue.fromBs(List.of(bytes, SdkBytes.fromByteArray(new byte[0]))),
                        "list",
                                AttributeValue.fromL(List.of(
                                        AttributeValue.fromM(Map.of("S", AttributeValue.fromN("1"))),
                                        AttributeValue.fromL(List.of()),
                                        AttributeValue.fromM(Map.of()))))));
    }

    @Test
    void decodeRecordRejectsUnknownTypeDescriptor() {
        assertThatThrownBy(() -> decodeNewImage("{\"value\": {\"UUID\": \"1\"}}"))
                .hasMessageContaining("UUID");
    }
}
