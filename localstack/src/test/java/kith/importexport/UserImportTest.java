package kith.importexport;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.stream.Stream;
import kith.account.AccountItemMapper;
import kith.platform.crypto.Digests;
import kith.platform.dynamodb.Item;
import kith.platform.dynamodb.Table;
import kith.platform.dynamodb.TransactionWrite;
import kith.platform.id.UserId;
import kith.support.AbstractIntegrationTest;
import kith.support.ApiTestClient;
import kith.support.TestResponse;
import kith.support.TestStack;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** In a row, {@code NAME} is replaced by a username that is unique to the test. */
class UserImportTest extends AbstractIntegrationTest {
    private static final String PASSWORD = "copper-meadow-19";
    private static final String HASH = "$2y$04$6q6zrCHj.0JNcE.NAEwWg.zkWQ389hEZCrAJSSbqxvrbCHu9jRnJK";
    private static final String OTHER_PASSWORD = "U*U";
    private static final String OTHER_HASH = "$2a$05$CCCCCCCCCCCCCCCCCCCCC.E5YPO9kmyuRGyh0XouQYb4YMJKvyOeW";

    private final String name = TestStack.generateUsername();

    private JsonNode sendRows(String options, String rows) {
        String body = "{" + options + "'rows':[" + rows + "]}";
        return kith.operatorClient
                .sendPost(
                        "/v1/admin/imports/users",
                        body.replace("NAME", name)
                                .replace("OTHER_HASH", OTHER_HASH)
                                .replace("HASH", HASH))
                .assertStatus(200)
                .parseJson();
    }

    private JsonNode updateRows(String rows) {
        return sendRows("'update':true,", rows);
    }

    /** Returns the id of the new account, whose username must be {@code name}. */
    @CanIgnoreReturnValue
    private String importUser(String row) {
        assertCounts(sendRows("", row), 1, 0, 0);
        return findUser("username", name).assertStatus(200).getTextField("id");
    }

    private TestResponse findUser(String field, String value) {
        return kith.operatorClient.sendPost("/v1/admin/users/lookup", "{'%s':'%s'}", field, value);
    }

    private TestResponse getUser(String id) {
        return kith.operatorClient.sendGet("/v1/admin/users/" + id).assertStatus(200);
    }

    /** Rewrites the account as stored by a release that recorded no import state. */
    private void removeImportState(String id) {
        Item item = kith.getStore()
                .getItem(AccountItemMapper.buildKey(UserId.of(id)))
                .orElseThrow();
        var legacyItem = new Item(new HashMap<>(item.attributes()));
        legacyItem.attributes().keySet().removeAll(List.of("origin", "editedFields", "importedHashDigest"));
        kith.getStore().putItem(Table.USERS, legacyItem);
    }

    @Test
    void importDoesNotRecreateUpdatedAndDeletedLegacyAccount() {
        String row = "{'username':'NAME','passwordHash':'HASH','bio':'%s'}";
        assertCounts(sendRows("", row.formatted("first")), 1, 0, 0);
        String id = findUser("username", name).assertStatus(200).getTextField("id");
        removeImportState(id);
        kith.getStore()
                .writeTransaction(TransactionWrite.createDelete(
                        Table.IMPORTED_USERS.buildKey(Digests.computeSha256Hex("username:" + name))));
        assertCounts(updateRows(row.formatted("second")), 0, 1, 0);
        kith.operatorClient.sendDelete("/v1/admin/users/" + id).assertStatus(202);
        kith.clockOffset = Duration.ofDays(15);
        assertCounts(sendRows("", row.formatted("second")), 0, 0, 1);
    }

    @Test
    void updateMatchesEachOfTwoLegacyCaseVariantsWithItsOwnRow() {
        List<String> ids = List.of("00000000000000b1", "00000000000000b2");
        sendRows(
                "",
                "{'id':'%s','username':'IşNAME_ı'},{'id':'%s','username':'ışNAME_ı'}"
                        .formatted(ids.get(0), ids.get(1)));
        ids.forEach(this::removeImportState);
        assertCounts(
                updateRows("{'username':'IşNAME_ı','bio':'upper'},{'username':'ışNAME_ı','bio':'lower'}"), 0, 2, 0);
        assertThat(ids).map(id -> getUser(id).getTextField("bio")).containsExactly("upper", "lower");
    }

    private static void assertCounts(JsonNode report, int created, int updated, int existing) {
        assertThat(Stream.of("created", "updated", "existing")
                        .map(field -> report.path(field).asInt()))
                .as(report.toString())
                .containsExactly(created, updated, existing);
    }

    private static String joinNotes(JsonNode report) {
        return String.join("\n", report.findValuesAsString("note"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"100234", "mary ann", "o\\u0027neil", "3f2b8c1e-5a47-4d09-9b6e-7c1d2e3f4a5b", ""})
    void importGeneratesUsernameIfInvalid(String username) {
        JsonNode report = sendRows("", "{'externalId':'NAME','username':'" + username + "'}");
        assertCounts(report, 1, 0, 0);
        assertThat(joinNotes(report)).contains("username was dropped");
        TestResponse user = findUser("externalId", name).assertStatus(200);
        assertThat(user.getTextField("username")).isEqualTo("user_" + user.getTextField("id"));
    }

    @Test
    void importDropsInvalidNicknameAndAvatarUrl() {
        JsonNode report = sendRows(
                "",
                "{'username':'NAME','nickname':'Hugo\\nReyes','avatarUrl':'gs://demo/ines.png','bio':'b'},"
                        + "{'username':'NAMEb','nickname':'" + "Maria ".repeat(12) + "'},"
                        + "{'username':'NAMEc','nickname':'\\n','email':'invalid'}");
        assertCounts(report, 2, 0, 0);
        assertThat(report.path("notes").findValuesAsString("row")).containsExactly("0", "0", "1");
        assertThat(findUser("username", name).assertStatus(200).httpResponse().body())
                .contains("\"nickname\":null,\"bio\":\"b\",\"avatarUrl\":null");
        kith.operatorClient
                .sendPost("/v1/admin/users", "{'externalId':'%s','username':'mary ann','avatarUrl':'gs://x'}", name)
                .assertInvalidFields("username", "avatarUrl");
    }

    @Test
    void importIdentifiesRowByInvalidUsername() {
        String row = "{'username':'NAME x','passwordHash':'HASH'}";
        assertCounts(sendRows("", row + "," + row), 1, 0, 1);
        assertCounts(sendRows("", row), 0, 0, 1);
    }

    @Test
    void updateSetsCorrectedUsername() {
        assertCounts(sendRows("", "{'username':'NAME x','email':'NAME@example.com'}"), 1, 0, 0);
        assertThat(sendRows("", "{'username':'NAME','email':'NAME@example.com'}")
                        .path("refused"))
                .hasSize(1);
        assertCounts(updateRows("{'username':'NAME','email':'NAME@example.com'}"), 0, 1, 0);
        assertThat(findUser("email", name + "@example.com").getTextField("username"))
                .isEqualTo(name);
    }

    @Test
    void updateChangesOnlyUneditedFields() {
        String id =
                importUser("{'username':'NAME','nickname':'old','bio':'old','gender':'old','birthDate':'1990-01-02'}");
        ApiTestClient user = kith.createSession(id);
        user.sendPatch("/v1/me", "{'bio':'edited'}").assertStatus(200);
        bob.sendGet(user.buildUserPath("")).assertStatus(200);
        String row = "{'username':'NAME','nickname':'new','bio':'new','birthDate':null}";

        assertCounts(sendRows("", row), 0, 0, 1);
        assertCounts(sendRows("'update':true,'dryRun':true,", row), 0, 1, 0);
        assertThat(getUser(id).getTextField("nickname")).isEqualTo("old");
        kith.runWithStreamPaused(() -> {
            JsonNode report = updateRows(row);
            assertCounts(report, 0, 1, 0);
            assertThat(joinNotes(report)).endsWith(": bio.");
            assertThat(bob.sendGet(user.buildUserPath("")).getTextField("nickname"))
                    .isEqualTo("new");
        });
        assertThat(user.sendGet("/v1/me").assertStatus(200).httpResponse().body())
                .contains("\"bio\":\"edited\"", "\"gender\":\"old\"", "\"birthDate\":null", "\"version\":3");
        assertCounts(updateRows(row), 0, 0, 1);
        assertCounts(updateRows("{'username':'NAME','nickname':'newer'},{'username':'NAME','nickname':'x'}"), 0, 1, 1);
        assertThat(getUser(id).getTextField("nickname")).isEqualTo("newer");
    }

    @Test
    void updateKeepsEditThatCommitsAfterItsRead() {
        ApiTestClient user = kith.createSession(importUser("{'username':'NAME','bio':'old','gender':'old'}"));
        runAfterStoreCall(
                "AdminFunction",
                "BatchGetItem Users",
                () -> user.sendPatch("/v1/me", "{'bio':'edited'}").assertStatus(200));
        assertCounts(updateRows("{'username':'NAME','bio':'new','gender':'new'}"), 0, 1, 0);
        assertThat(user.sendGet("/v1/me").httpResponse().body()).contains("\"bio\":\"edited\"", "\"gender\":\"new\"");
    }

    @Test
    void updateMovesIdentifiersAndRejectsTakenOnes() {
        String id = importUser("{'externalId':'NAME','username':'NAME','email':'NAME@old.example'}");
        String row = "{'externalId':'NAME','username':'NAMEb','email':'NAME@new.example'%s}";
        assertCounts(updateRows(row.formatted(",'emailVerified':false")), 0, 1, 0);
        assertCounts(updateRows(row.formatted("")), 0, 0, 1);
        findUser("email", name + "@old.example").assertStatus(404);
        findUser("username", name).assertStatus(404);
        assertThat(findUser("email", name + "@new.example").getTextField("emailVerified"))
                .isEqualTo("false");
        assertThat(findUser("username", name + "b").getTextField("id")).isEqualTo(id);

        JsonNode report = updateRows("{'externalId':'NAME','bio':'b','email':'" + ann.username() + "@example.com'}");
        assertThat(report.at("/refused/0/reason").asString()).contains("email");
        assertThat(getUser(id).parseJson().path("bio").isNull()).isTrue();

        String conflictingRows = "{'externalId':'NAME','email':'NAME@x.example','emailVerified':false},"
                + "{'externalId':'NAME2','email':'NAME@x.example','emailVerified':false}";
        assertCounts(sendRows("", "{'externalId':'NAME2'}"), 1, 0, 0);
        JsonNode conflictReport = updateRows(conflictingRows);
        assertCounts(conflictReport, 0, 1, 0);
        assertThat(conflictReport.path("refused")).hasSize(1);
    }

    @Test
    void updateRevokesSessionsOnlyIfPasswordChanges() {
        importUser("{'username':'NAME','passwordHash':'HASH'}");
        ApiTestClient user = anonymousClient.withSessionFrom(anonymousClient.sendLogin(name, PASSWORD));
        assertCounts(updateRows("{'username':'NAME','passwordHash':'HASH'}"), 0, 0, 1);
        assertCounts(updateRows("{'username':'NAME','password':'" + PASSWORD + "'}"), 0, 0, 1);
        user.sendGet("/v1/me").assertStatus(200);

        kith.runWithStreamPaused(() -> {
            assertCounts(updateRows("{'username':'NAME','passwordHash':'OTHER_HASH'}"), 0, 1, 0);
            user.sendGet("/v1/me").assertStatus(401);
        });
        anonymousClient.sendLogin(name, PASSWORD).assertStatus(401);
        ApiTestClient newSession = anonymousClient.withSessionFrom(anonymousClient.sendLogin(name, OTHER_PASSWORD));
        newSession
                .sendJson(
                        "PUT",
                        "/v1/me/password",
                        "{'currentPassword':'%s','newPassword':'%s'}",
                        OTHER_PASSWORD,
                        TestStack.PASSWORD)
                .assertStatus(204);
        assertThat(joinNotes(updateRows("{'username':'NAME','passwordHash':'HASH'}")))
                .endsWith(": password.");
        anonymousClient.sendLogin(name, TestStack.PASSWORD).assertStatus(201);
    }

    @Test
    void updateDisablesButNeverRevertsLaterSuspension() {
        String id = importUser("{'username':'NAME'}");
        ApiTestClient user = kith.createSession(id);
        user.sendGet("/v1/me").assertStatus(200);
        assertCounts(updateRows("{'username':'NAME','disabled':true}"), 0, 1, 0);
        user.sendGet("/v1/me").assertStatus(401);
        assertCounts(updateRows("{'username':'NAME','disabled':false}"), 0, 1, 0);
        assertCounts(updateRows("{'username':'NAME','disabled':true}"), 0, 1, 0);

        kith.operatorClient.sendPut("/v1/admin/users/" + id + "/disabled").assertStatus(204);
        assertThat(joinNotes(updateRows("{'username':'NAME','disabled':false}")))
                .endsWith(": disabled.");
        assertThat(getUser(id).getTextField("disabled")).isEqualTo("true");
    }

    @ParameterizedTest
    @ValueSource(strings = {"'externalId':'NAME'", "'username':'NAME'", "'nickname':'identified by email'"})
    void importNeverRecreatesDeletedUser(String field) {
        String row = "{" + field + ",'email':'NAME@example.com','passwordHash':'HASH'}";
        assertCounts(sendRows("", row), 1, 0, 0);
        ApiTestClient user =
                anonymousClient.withSessionFrom(anonymousClient.sendLogin(name + "@example.com", PASSWORD));
        user.sendPatch("/v1/me", "{'username':'%sb'}", name).assertStatus(200);
        assertCounts(sendRows("", row), 0, 0, 1);
        user.sendPost("/v1/me/deletion", "{'password':'%s'}", PASSWORD).assertStatus(202);

        for (JsonNode report : List.of(sendRows("", row), updateRows(row))) {
            assertCounts(report, 0, 0, 1);
            assertThat(joinNotes(report)).contains("deleted");
        }
        findUser("email", name + "@example.com").assertStatus(404);
        assertThat(kith.getStore()
                        .scanTable(Table.IMPORTED_USERS, null, 1000)
                        .items()
                        .toString())
                .doesNotContain(name);
    }

    @Test
    void edgeImportDoesNotRecreateDeletedUser() {
        String id = importUser("{'externalId':'id NAME','username':'NAME'}");
        removeImportState(id);
        kith.operatorClient.sendDelete("/v1/admin/users/" + id).assertStatus(202);
        JsonNode report = kith.operatorClient
                .sendPost(
                        "/v1/admin/imports/follows",
                        "{'createUsers':true,'rows':[{'from':'id %s','to':'%s'}]}",
                        name,
                        bob.username())
                .assertStatus(200)
                .parseJson();
        assertThat(report.path("usersCreated").asInt()).isZero();
        assertThat(report.path("refused")).hasSize(1);
    }

    @Test
    void updateNeverChangesUnrelatedAccount() {
        String id = anonymousClient
                .sendPost("/v1/users", "{'username':'%s','password':'%s'}", name, TestStack.PASSWORD)
                .assertStatus(201)
                .getTextField("id");
        String row = "{'username':'NAME','passwordHash':'HASH'}";
        assertThat(joinNotes(updateRows(row))).contains("not updated");
        removeImportState(id);
        assertThat(joinNotes(updateRows(row))).contains("not updated");
        anonymousClient.sendLogin(name, TestStack.PASSWORD).assertStatus(201);

        assertCounts(sendRows("", "{'username':'NAMEb','email':'NAME@a.example','passwordHash':'HASH'}"), 1, 0, 0);
        assertThat(updateRows("{'username':'NAMEb','email':'NAME@b.example','passwordHash':'OTHER_HASH'}")
                        .path("refused"))
                .hasSize(1);
        assertCounts(updateRows("{'username':'NAMEb','email':'NAME@b.example','passwordHash':'HASH'}"), 0, 1, 0);
    }

    @Test
    void updateCorrectsAccountWithoutImportState() {
        String id = importUser("{'username':'NAME','password':'HASH','email':'NAME@example.com'}");
        removeImportState(id);
        String row = "{'username':'NAME','passwordHash':'HASH','email':'NAME@example.com','emailVerified':false}";
        assertCounts(updateRows(row), 0, 1, 0);
        anonymousClient.sendLogin(name, HASH).assertStatus(401);
        anonymousClient.sendLogin(name, PASSWORD).assertStatus(201);
        assertThat(getUser(id).getTextField("emailVerified")).isEqualTo("false");
        assertCounts(updateRows(row), 0, 0, 1);
    }

    @Test
    void updateKeepsPossibleEditsOfAccountWithoutImportState() {
        String id = importUser("{'externalId':'NAME','username':'NAME','password':'" + TestStack.PASSWORD + "'}");
        kith.createSession(id).sendPatch("/v1/me", "{'bio':'edited'}").assertStatus(200);
        kith.operatorClient.sendPut("/v1/admin/users/" + id + "/disabled").assertStatus(204);
        removeImportState(id);
        JsonNode report = updateRows("{'externalId':'NAME','bio':'new','disabled':false,'passwordHash':'HASH'}");
        assertCounts(report, 0, 0, 1);
        assertThat(joinNotes(report)).contains("bio", "disabled", "password");
    }

    @Test
    void updateOfRestoredAccountRequiresId() {
        String id = UserId.generateId(kith.getClock().instant()).toString();
        importUser("{'id':'" + id + "','externalId':'NAME','username':'NAME','disabled':true}");
        assertThat(joinNotes(updateRows("{'externalId':'NAME','disabled':false}")))
                .contains("export");
        assertCounts(updateRows("{'id':'" + id + "','bio':'new'}"), 0, 1, 0);
        assertThat(getUser(id).getTextField("disabled")).isEqualTo("true");
    }

    @Test
    void loginWithCollidingBcryptInputKeepsPasswordValid() {
        importUser("{'username':'NAME','passwordHash':'$2b$04$hduQbJF.8e8Ps.e4EwFvseB6MAZCrbhOmS90Mlyc7duUaa/st7zZW'}");
        String password = "lantern-harbour-".repeat(6);
        anonymousClient.sendLogin(name, password.substring(0, 95) + "X").assertStatus(201);
        anonymousClient.sendLogin(name, password).assertStatus(201);
    }

    @Test
    void invisibleNicknameAndFutureBirthDateAreRejectedInRequestsOnly() {
        for (String nickname : List.of(" ", "\u200b", "\u3164\u2800")) {
            String fields = "'nickname':'" + nickname + "','birthDate':'2099-01-01'";
            ann.sendPatch("/v1/me", "{" + fields + "}").assertInvalidFields("nickname", "birthDate");
            kith.operatorClient
                    .sendPost("/v1/admin/users", "{'username':'" + name + "'," + fields + "}")
                    .assertInvalidFields("nickname", "birthDate");
            anonymousClient
                    .sendPost(
                            "/v1/users", "{'username':'%s','password':'%s','nickname':'%s'}", name, PASSWORD, nickname)
                    .assertInvalidFields("nickname");
        }
        ApiTestClient user =
                kith.createSession(importUser("{'username':'NAME','nickname':'\u200b','birthDate':'2099-01-01'}"));
        TestResponse account = user.sendPatch("/v1/me", "{'bio':'b'}").assertStatus(200);
        assertThat(account.getTextField("nickname")).isEqualTo("\u200b");
        assertThat(account.getTextField("birthDate")).isEqualTo("2099-01-01");
    }
}
