package kith.platform.event;

import java.util.stream.Stream;
import kith.platform.dynamodb.Item;
import kith.platform.dynamodb.Key;
import org.jspecify.annotations.Nullable;

/** One stream record. Only the Users and Following tables send images. */
public record StreamRecord(
        Key key, @Nullable Item oldImage, @Nullable Item newImage) {
    public Stream<Item> streamImages() {
        return Stream.concat(Stream.ofNullable(oldImage), Stream.ofNullable(newImage));
    }
}
