package kith.platform.id;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.TreeSet;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;

class IdSetTest {
    @Property(seed = "1", tries = 300)
    void setOperationsMatchTreeSet(
            @ForAll List<@LongRange(min = 0, max = 60) Long> leftValues,
            @ForAll List<@LongRange(min = 0, max = 60) Long> rightValues) {
        var leftTreeSet = new TreeSet<>(Lists.transform(leftValues, UserId::new));
        var rightTreeSet = new TreeSet<>(Lists.transform(rightValues, UserId::new));
        IdSet leftSet = IdSet.of(leftValues.stream().map(UserId::new));
        ByteBuffer encodedRightSet =
                ByteBuffer.wrap(IdSet.of(rightValues.stream().map(UserId::new)).encodeIds());
        IdSet rightSet = IdSet.decodeIds(encodedRightSet);

        assertThat(leftSet.computeIntersection(rightSet).toList())
                .containsExactlyElementsOf(Sets.intersection(leftTreeSet, rightTreeSet));
        assertThat(leftSet.computeIntersection(encodedRightSet).toList())
                .containsExactlyElementsOf(Sets.intersection(leftTreeSet, rightTreeSet));
        assertThat(leftSet.computeDifference(rightSet).toList())
                .containsExactlyElementsOf(Sets.difference(leftTreeSet, rightTreeSet));
        assertThat(IdSet.computeUnion(List.of(leftSet, rightSet)).toList())
                .containsExactlyElementsOf(new TreeSet<>(Sets.union(leftTreeSet, rightTreeSet)));
    }
}
