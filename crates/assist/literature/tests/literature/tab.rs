//! Calls the server's routes as a page does.

use serde_json::{Value, json};
use sightline_literature::Server;
use ureq::Agent;

use crate::{Lab, sample};

pub struct Tab {
    pub server: Server,
    pub agent: Agent,
}

impl Tab {
    pub fn open(lab: &Lab) -> Self {
        let agent = Agent::config_builder().http_status_as_error(false).proxy(None).build().new_agent();
        Self { server: Server::start(0, &lab.path("data"), "P01", lab.setup.clone()).unwrap(), agent }
    }

    pub fn get(&self, path: &str) -> String {
        self.agent.get(self.server.url() + path).call().unwrap().body_mut().read_to_string().unwrap()
    }

    pub fn send(&self, path: &str, body: &[u8]) -> (u16, String) {
        let mut reply = self
            .agent
            .post(format!("{}api/{path}", self.server.url()))
            .content_type("application/json")
            .send(body)
            .unwrap();
        (reply.status().as_u16(), reply.body_mut().read_to_string().unwrap())
    }

    #[track_caller]
    pub fn post(&self, path: &str, body: Value) -> Value {
        let (status, text) = self.send(path, body.to_string().as_bytes());
        assert_eq!(status, 200, "{text}");
        serde_json::from_str(&text).unwrap()
    }

    pub fn state(&self) -> Value {
        serde_json::from_str::<Value>(&self.get("api/news")).unwrap()["state"].take()
    }

    /// With the revision of now, unless it names one. Gives the status.
    pub fn edit(&self, mut edit: Value) -> u16 {
        if edit["revision"].is_null() {
            edit["revision"] = self.state()["revision"].take();
        }
        self.send("outline", edit.to_string().as_bytes()).0
    }

    pub fn create(&self, parent: u64, text: &str) -> u64 {
        self.post("outline", json!({ "type": "create", "place": { "parent": parent }, "text": text }))["node"]
            .as_u64()
            .unwrap()
    }

    /// Such as `a(b c) d`.
    pub fn outline(&self) -> String {
        fn children(node: &Value) -> String {
            let one = |it: &Value| format!("{}({})", it["text"].as_str().unwrap(), children(it)).replace("()", "");
            Vec::from_iter(node["children"].as_array().unwrap().iter().map(one)).join(" ")
        }
        children(&self.state()["outline"])
    }

    /// Opens a PDF. Gives its id and its words.
    pub fn read(&self, pdf: &[u8]) -> (Value, Vec<Value>) {
        let document: Value = serde_json::from_str(&self.send("documents", pdf).1).unwrap();
        let layout = self.get(&format!("api/documents/{}", document.as_str().unwrap()));
        (document, serde_json::from_str::<Value>(&layout).unwrap()["words"].as_array().unwrap().clone())
    }

    /// Drags from the first word of one phrase to the last word of another. Gives the reply.
    pub fn drag(&self, (document, words): &(Value, Vec<Value>), from: &str, to: &str) -> Value {
        let find = |phrase: &str| {
            let own = Vec::from_iter(phrase.split(' '));
            let start =
                words.windows(own.len()).position(|it| it.iter().zip(&own).all(|(word, text)| word[2] == *text));
            start.map(|start| (start, start + own.len() - 1)).expect(phrase)
        };
        self.post("clips", json!({ "document": document, "first": find(from).0, "last": find(to).1 }))
    }

    /// Clips the sample paper from one word to another. Gives the clip's id and how many references it has.
    pub fn clip(&self, title: &str, first: &str, last: &str) -> (Value, Value) {
        let mut clip = self.drag(&self.read(&sample::paper(title)), first, last);
        (clip["clip"].take(), clip["references"].take())
    }

    /// Puts a clip in the outline. Gives its node.
    pub fn import(&self, clip: &Value) -> Value {
        self.post("outline", json!({ "type": "import_clip", "clip": clip, "place": { "parent": 0 } }))["node"].take()
    }

    /// Returns when the search has ended.
    pub fn search(&self, clip: &Value) {
        self.post("searches", json!({ "clips": [clip] }));
        while self.get("api/news").contains("\"doing\"") {
            std::thread::sleep(std::time::Duration::from_millis(50));
        }
    }
}
