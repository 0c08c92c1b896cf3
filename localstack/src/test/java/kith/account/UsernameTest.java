package kith.account;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import kith.support.AbstractIntegrationTest;
import kith.support.ApiTestClient;
import kith.support.TestResponse;
import kith.support.TestStack;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UsernameTest extends AbstractIntegrationTest {
    private TestResponse registerUser(String username) {
        return anonymousClient.sendPost("/v1/users", "{'username':'%s','password':'%s'}", username, TestStack.PASSWORD);
    }

    @ParameterizedTest
    @ValueSource(strings = {"admin", "Root", "SUPPORT", "_admin_", "ａｄｍｉｎ", "admın", "客服"})
    void registrationAndRenameRejectReservedUsername(String username) {
        registerUser(username).assertInvalidFields("username");
        ann.sendPatch("/v1/me", "{'username':'%s'}", username).assertInvalidFields("username");
    }

    @Test
    void operatorAssignsReservedUsernameAndOwnerRetainsIt() {
        ApiTestClient owner = kith.createSession(kith.operatorClient
                .sendPost("/v1/admin/users", "{'username':'moderator'}")
                .assertStatus(201)
                .getTextField("id"));
        assertThat(owner.sendPatch("/v1/me", "{'username':'Moderator','bio':'hello'}")
                        .assertStatus(200)
                        .getTextField("username"))
                .isEqualTo("Moderator");
    }

    @Test
    void renameToNameWithDotlessIReservesItsCaseVariants() {
        assertThat(kith.createUser()
                        .sendPatch("/v1/me", "{'username':'Kıvılcım'}")
                        .assertStatus(200)
                        .getTextField("username"))
                .isEqualTo("Kıvılcım");
        ann.sendPatch("/v1/me", "{'username':'KIVILCIM'}").assertStatus(409, "username_taken");
    }

    @Test
    void settingOverridesReservedUsernames() throws IOException {
        try (var customStack = new TestStack(Map.of("KITH_RESERVED_USERNAMES", "Acme, shop"))) {
            ApiTestClient user = customStack.createUser();
            user.sendPatch("/v1/me", "{'username':'acme'}").assertInvalidFields("username");
            user.sendPatch("/v1/me", "{'username':'admin'}").assertStatus(200);
        }
    }

    @Test
    void turkishCaseVariantsResolveToSameUsername() {
        String userId = registerUser("Işıl").assertStatus(201).getTextField("id");
        for (String variant : List.of("ışıl", "IŞIL", "Işıl")) {
            registerUser(variant).assertStatus(409, "username_taken");
            assertThat(anonymousClient
                            .withSessionFrom(anonymousClient.sendLogin(variant, TestStack.PASSWORD))
                            .id())
                    .isEqualTo(userId);
            assertThat(ann.sendPost("/v1/users/lookup", "{'username':'%s'}", variant)
                            .assertStatus(200)
                            .getTextField("id"))
                    .isEqualTo(userId);
        }
        kith.operatorClient.sendPost("/v1/admin/users", "{'username':'Yıldız'}").assertStatus(201);
        registerUser("İpek").assertStatus(201);
        registerUser("ipek").assertStatus(409, "username_taken");
    }

    @Test
    void importKeepsUnfoldedKeysDistinctAndExportPreservesEveryKey() throws IOException {
        try (var source = new TestStack(Map.of());
                var target = new TestStack(Map.of())) {
            source.importRows(
                    "users",
                    Stream.of(
                            Map.of("id", "00000000000000a1", "username", "Irmak_ı"),
                            Map.of("id", "00000000000000a2", "username", "ırmak_ı"),
                            Map.of("id", "00000000000000a3", "username", "Ilık"),
                            Map.of("username", "Sıla")));
            target.importRows(
                    "users",
                    source.operatorClient.listAllPages("/v1/admin/exports/users").stream()
                            .map(row -> row.propertyStream().collect(toMap(Map.Entry::getKey, Map.Entry::getValue))));
            ApiTestClient first = target.createSession("00000000000000a1");
            first.sendPatch("/v1/me", "{'username':'Irmak_ı','bio':'same name'}")
                    .assertStatus(200);
            Function<String, String> lookUp = name -> first.sendPost("/v1/users/lookup", "{'username':'%s'}", name)
                    .assertStatus(200)
                    .getTextField("username");
            assertThat(Stream.of("Irmak_ı", "ırmak_ı", "ılık", "SILA").map(lookUp))
                    .containsExactly("Irmak_ı", "ırmak_ı", "Ilık", "Sıla");
            first.sendPatch("/v1/me", "{'username':'ılık'}").assertStatus(409, "username_taken");
            first.sendPatch("/v1/me", "{'username':'ILIK'}").assertStatus(200);
            first.sendPatch("/v1/me", "{'username':'Ilık'}").assertStatus(409, "username_taken");
            target.importRows("users", Stream.of(Map.of("username", "Ilık")));
            assertThat(target.operatorClient.listAllPages("/v1/admin/exports/users"))
                    .hasSize(4);
            assertThat(target.runAudit(false)).isEmpty();
        }
    }

    @Test
    void registrationAcceptsNonJoinerOnlyBetweenPersianLetters() {
        assertThat(registerUser("علی\u200cرضا").assertStatus(201).getTextField("username"))
                .isEqualTo("علی\u200cرضا");
        registerUser("علیرضا").assertStatus(409, "username_taken");
        registerUser("ali\u200creza").assertInvalidFields("username");
        registerUser("سارا\u200c").assertInvalidFields("username");
    }

    @Test
    void deletionReservesUsernameFor14Days() {
        kith.operatorClient.sendDelete("/v1/admin/users/" + bob.id()).assertStatus(202);
        kith.waitUntilStreamsDrained();
        kith.clockOffset = Duration.ofDays(13);
        registerUser(bob.username()).assertStatus(409, "username_taken");
        kith.clockOffset = Duration.ofDays(14);
        registerUser(bob.username()).assertStatus(201);
    }
}
