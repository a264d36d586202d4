-- An invented library of format 1. Never regenerate it: it stands for the files that users already have.
PRAGMA application_id = 1433433964;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE deliveries (
        subscription INTEGER NOT NULL REFERENCES subscriptions ON DELETE CASCADE,
        number INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
        PRIMARY KEY (subscription, number)
    ) WITHOUT ROWID;
INSERT INTO "deliveries" VALUES(1,1);
INSERT INTO "deliveries" VALUES(1,2);
INSERT INTO "deliveries" VALUES(1,3);
INSERT INTO "deliveries" VALUES(2,4);
CREATE TABLE documents (
        number INTEGER PRIMARY KEY,
        change INTEGER NOT NULL UNIQUE,
        origin TEXT NOT NULL,  -- the file that it came from, if any
        first_seen INTEGER NOT NULL,
        subscription TEXT NOT NULL,  -- a name, which outlives the subscription
        backlog INTEGER NOT NULL,
        id TEXT NOT NULL,
        date INTEGER,
        precision INTEGER,
        source TEXT NOT NULL,
        url TEXT NOT NULL,
        title TEXT NOT NULL,
        citation TEXT NOT NULL,  -- JSON: authors, journal, DOI and the like
        text TEXT NOT NULL
    );
INSERT INTO "documents" VALUES(1,4,'',1709708400000000,'Harbour Bulletin',0,'item-1',1709285400000000,0,'Harbour Bulletin','https://bulletin.invalid/1','Mumps at a rowing club','','Nine rowers are ill, and two coaches.');
INSERT INTO "documents" VALUES(2,2,'',1709708400000000,'Harbour Bulletin',0,'item-2',1709371800000000,0,'Harbour Bulletin','https://bulletin.invalid/2','Café raffle raises funds','','The raffle was held on Saturday.');
INSERT INTO "documents" VALUES(3,3,'',1709708400000000,'Harbour Bulletin',0,'item-3',1709458200000000,0,'Harbour Bulletin','https://bulletin.invalid/3','Clinic opens late','','Appointments run until eight.');
INSERT INTO "documents" VALUES(4,5,'',1709708400000000,'PubMed: mumps',1,'99000001',1711929600000000,2,'J Invented Med','','Waning mumps immunity','{"authors":["Mumps Study Group"],"affiliations":["Example Institute"],"journal":"J Invented Med","volume":"12","issue":"3","pages":"45-9","doi":"10.5555/99000001","pmid":"99000001","mesh":["Mumps"],"created":[1709510400000000,1]}','Titres fell (p < 0.05).');
INSERT INTO "documents" VALUES(6,8,'notes.csv',1709708400000000,'',0,'note',NULL,NULL,'notes','','Undated note on measles','','');
CREATE TABLE history (change INTEGER PRIMARY KEY, witness INTEGER NOT NULL);
INSERT INTO "history" VALUES(3,-5422090725023250039);
INSERT INTO "history" VALUES(4,-3552098504747455663);
INSERT INTO "history" VALUES(6,2862816703329195090);
INSERT INTO "history" VALUES(7,-7128981613881180309);
INSERT INTO "history" VALUES(8,4143106840744526180);
CREATE TABLE library (identity TEXT NOT NULL, last_change INTEGER NOT NULL, last_number INTEGER NOT NULL);
INSERT INTO "library" VALUES('a9111734be89fecc4a9b88b1391bb20c',8,6);
CREATE TABLE marks (
        number INTEGER PRIMARY KEY,
        read INTEGER NOT NULL DEFAULT 0,
        starred INTEGER NOT NULL DEFAULT 0,
        level TEXT NOT NULL DEFAULT ''
    );
INSERT INTO "marks" VALUES(1,0,1,'');
INSERT INTO "marks" VALUES(2,1,0,'');
INSERT INTO "marks" VALUES(3,0,0,'lay');
INSERT INTO "marks" VALUES(4,0,0,'');
INSERT INTO "marks" VALUES(6,0,0,'');
CREATE TABLE removals (change INTEGER PRIMARY KEY, number INTEGER NOT NULL);
INSERT INTO "removals" VALUES(7,5);
CREATE TABLE reported_alerts (
        key TEXT PRIMARY KEY,
        size INTEGER NOT NULL,
        reported INTEGER NOT NULL,
        terms TEXT NOT NULL,
        numbers TEXT NOT NULL
    );
INSERT INTO "reported_alerts" VALUES('mumps',2,1709708400000000,'["mumps"]','[1, 4]');
CREATE TABLE rules (
        action TEXT NOT NULL,
        kind TEXT NOT NULL,
        folded TEXT NOT NULL,
        value TEXT NOT NULL,
        expires INTEGER,
        UNIQUE (action, kind, folded)
    );
INSERT INTO "rules" VALUES('mute','term','raffle','raffle',7226668800000000);
INSERT INTO "rules" VALUES('watch','mesh','mumps','Mumps',NULL);
CREATE TABLE searches (name TEXT PRIMARY KEY, query TEXT NOT NULL);
INSERT INTO "searches" VALUES('Clinics','clinic OR hospital');
CREATE TABLE state (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "state" VALUES('undo','[{"said": "Marked 1 item read", "marks": [["read", false, "eAFjYmBgAAAADAAD"]]}, {"said": "Set 1 item to lay", "marks": [["level", "", "eAFjZmBgAAAAEAAE"]]}, {"said": "Muted raffle until 2199-01-02 00:00", "added": [["mute", "term", "raffle", "2199-01-02T00:00:00+00:00"]], "removed": []}, {"said": "Watching heading Mumps", "added": [["watch", "mesh", "Mumps", null]], "removed": []}, {"said": "Saved the search Clinics", "searches": {"Clinics": null}}, {"said": "Starred 1 item", "marks": [["starred", false, "eAFjZGBgAAAACAAC"]]}]');
INSERT INTO "state" VALUES('visit','{"lines": [[0, 1709449200.0], [6, 1709708400.0], [6, 1709708400.0]], "left": true, "marked": ["eAFjYmBgAAAADAAD"]}');
CREATE TABLE subscriptions (
        number INTEGER PRIMARY KEY AUTOINCREMENT,
        kind TEXT NOT NULL,
        address TEXT NOT NULL,
        name TEXT NOT NULL,
        added INTEGER NOT NULL,
        last_attempt INTEGER,
        last_success INTEGER,
        next_try INTEGER,
        hold_until INTEGER,
        error TEXT NOT NULL DEFAULT '',
        failures INTEGER NOT NULL DEFAULT 0,
        stopped INTEGER NOT NULL DEFAULT 0,
        bookmark TEXT NOT NULL DEFAULT '{}',
        UNIQUE (kind, address)
    );
INSERT INTO "subscriptions" VALUES(1,'feed','https://bulletin.invalid/feed','Harbour Bulletin',1709708400000000,1709708400000000,1709708400000000,1709712000000000,NULL,'',0,0,'{"ETag": "\"v1\""}');
INSERT INTO "subscriptions" VALUES(2,'pubmed','mumps','PubMed: mumps',1709708400000000,NULL,NULL,NULL,NULL,'',0,0,'{"since": "2024-01-01", "reached": "2024-01-01", "backfilling": "yes"}');
CREATE TABLE versions (fingerprint INTEGER PRIMARY KEY, number INTEGER NOT NULL, current INTEGER NOT NULL);
INSERT INTO "versions" VALUES(-8817457642763242798,3,1);
INSERT INTO "versions" VALUES(-7480065074143389456,1,0);
INSERT INTO "versions" VALUES(-5672139714604933763,2,0);
INSERT INTO "versions" VALUES(-2411525658632021088,1,1);
INSERT INTO "versions" VALUES(138361416902465327,6,1);
INSERT INTO "versions" VALUES(608020564175243935,1,0);
INSERT INTO "versions" VALUES(2112136357673281452,4,1);
INSERT INTO "versions" VALUES(2284050599393425613,2,1);
INSERT INTO "versions" VALUES(6025368380667468420,3,0);
CREATE INDEX documents_by_id ON documents (id);
CREATE INDEX versions_by_number ON versions (number);
CREATE INDEX unread ON marks (number) WHERE NOT read;
CREATE INDEX starred ON marks (number) WHERE starred;
CREATE INDEX corrected ON marks (number) WHERE level != '';
CREATE INDEX deliveries_by_number ON deliveries (number);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('subscriptions',2);
COMMIT;
