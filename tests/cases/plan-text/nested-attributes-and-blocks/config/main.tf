resource "echo_old" "r0" {
  mn = { k = 2, id = 1 }
  ml = { bb = [null] }
}
resource "echo_old" "r1" {
  name = "x\nz\nw"
  lo   = [null, null]
}
resource "echo_old" "r2" {
  wos = "b"
}
resource "echo_new" "r3" {
  one {
    a    = "x\ny"
    name = sensitive("a")
    l    = ["c"]
  }
}
resource "echo_old" "r4" {
  name = sensitive("{\"a\": 1}")
  bare {
  }
}
resource "echo_old" "r5" {
}
resource "echo_old" "r6" {
  l   = ["c", "{}"]
  sec = "{\"a\": 1}"
  wos = "{}"
  one {
    name = "[1,\"\"]"
    l    = null
  }
}
resource "echo_new" "r7" {
  o       = { a = "", n = 1 }
  nsingle = { a = "a", name = null, l = [], sec = "" }
  bm "k0" {
    l = []
  }
  bm "k1" {
    a = "a"
    l = ["a"]
  }
  bm "k2" {
    name = "a"
    l    = ["a", "a", "[1,\"\"]", null]
  }
}
resource "echo_new" "r8" {
  l = []
  t = ["{\"a\": 1}", null]
  d = { a = "a", b = 2 }
}
resource "echo_new" "r9" {
  s = "c"
  l = ["{\"a\":1}", "a"]
  o = { a = sensitive("{\"a\":1}"), n = 2 }
  d = ["{\"a\": 1}", "a"]
}
resource "echo_old" "r10" {
  st  = ["a", "x\ny"]
  sec = "{\"a\": 1}"
  wos = "a"
  bs {
  }
}
resource "echo_old" "r11" {
  s = "[1,\"\"]"
  n = 1
  l = ["{\"a\":1}"]
}
resource "echo_new" "r12" {
  s = "a"
  t = ["a", 1]
}
resource "echo_new" "r13" {
  m = null
  d = 1
}
resource "echo_old" "r14" {
  s  = "a"
  l  = ["a", "c", "x\ny"]
  lo = [{ a = "a", l = ["a", "b", "x\nz\nw", "c"] }, { a = "x\nz\nw", l = null }]
}
resource "echo_new" "r15" {
  o     = { a = sensitive("x\nz\nw"), n = 0 }
  t     = ["a", 2]
  nlist = [{ a = "", name = "x\ny", l = null, sec = null }]
}
resource "echo_new" "r17" {
  m = { k = null, id = "{\"a\": 1}" }
  d = null
  one {
    a    = "a"
    name = null
    l    = sensitive(["c", null, ""])
  }
}
resource "echo_new" "r18" {
  o = { a = "x\nz\nw", n = null }
  bm "k1" {
    a    = "a"
    name = "a"
  }
  bm "k2" {
    a    = "a"
    name = sensitive("")
  }
}
resource "echo_new" "r19" {
  l    = ["a", sensitive("{\"a\": 1}"), "b"]
  o    = { a = "{\"a\": 1}", n = 1 }
  mo   = { id = { a = null } }
  nmap = { k = { a = "{\"a\": 1}", name = "c", l = ["a"], sec = "" }, bb = { a = null, name = "x\ny", l = [], sec = "" }, id = { a = "[1,\"\"]", name = "x\nz\nw", l = ["c", "x\ny"], sec = "[1,\"\"]" } }
  bm "k0" {
  }
  bm "k1" {
    l = null
  }
  bm "k2" {
    l = ["{\"a\":1}", "{\"a\": 1}", "[1,\"\"]"]
  }
  one {
    a    = ""
    name = "a"
  }
}
resource "echo_new" "r20" {
  o  = { a = null, n = null }
  mo = { k = { a = null }, bb = { a = sensitive("a") }, id = { a = "{\"a\":1}" } }
  d  = 2
}
resource "echo_new" "r21" {
  t       = ["c", 2]
  mo      = { k = { a = "{}" }, bb = { a = "a" } }
  nsingle = { a = "a", name = sensitive("{}"), l = ["x\nz\nw", "a"], sec = "" }
  bl {
    a    = "a"
    name = "x\nz\nw"
  }
  bl {
  }
  bl {
    a = null
  }
  bm "k0" {
    a    = null
    name = "a"
    l    = ["", sensitive("{\"a\":1}"), "x\nz\nw", ""]
  }
  bm "k1" {
    a    = "c"
    name = "x\nz\nw"
    l    = ["[1,\"\"]"]
  }
  bm "k2" {
    name = null
  }
}
resource "echo_new" "r22" {
  m     = { k = "c", id = "a" }
  l     = ["", "{}", "[1,\"\"]"]
  o     = { a = "[1,\"\"]", n = 2 }
  nlist = [{ a = "", name = "[1,\"\"]", l = ["", ""], sec = "a" }, { a = "{}", name = "[1,\"\"]", l = null, sec = "[1,\"\"]" }, { a = sensitive("x\ny"), name = "c", l = null, sec = "b" }]
  nmap  = {}
  bm "k0" {
    l = [null, "a"]
  }
  bm "k1" {
    name = ""
    l    = ["b", ""]
  }
  bm "k2" {
    a = null
    l = []
  }
}
resource "echo_new" "r23" {
  d     = "b"
  nlist = [{ a = "x\ny", name = sensitive(""), l = ["x\ny", "[1,\"\"]", "x\nz\nw", sensitive("")], sec = "" }, { a = null, name = "x\ny", l = ["a"], sec = "" }]
  bl {
    l = ["[1,\"\"]"]
  }
  bl {
    a = "x\nz\nw"
    l = ["x\nz\nw", null]
  }
}
resource "echo_old" "r24" {
  so  = [{ a = null, id = "a" }]
  wo  = null
  wos = "c"
}
resource "echo_old" "r25" {
  n  = 2
  ml = { k = ["", null, "{\"a\":1}"], id = ["", ""] }
  wo = "c"
  bs {
    name = "a"
    l    = ["", null, "a"]
  }
  bare {
    y {
      a = ""
      l = [sensitive("{\"a\": 1}"), sensitive("b"), "c"]
    }
    y {
    }
  }
}
resource "echo_new" "r26" {
  o = { a = "a", n = 0 }
}
resource "echo_old" "r27" {
  s   = "x\nz\nw"
  n   = 1
  wos = ""
}
resource "echo_new" "r28" {
}
resource "echo_old" "r29" {
  mn = null
  lo = [{ a = "a", l = ["c", "{\"a\":1}"] }, { a = "{\"a\":1}", l = ["{\"a\": 1}"] }, { a = "x\ny", l = ["[1,\"\"]", "a"] }]
  one {
    name = "a"
    l    = null
  }
}
resource "echo_new" "r30" {
  l = ["x\ny", "[1,\"\"]", "[1,\"\"]"]
  d = 1
  bm "k0" {
    name = "c"
  }
  bm "k1" {
    a    = "a"
    name = "x\ny"
  }
  bm "k2" {
  }
}
resource "echo_old" "r31" {
  so  = [{ a = "{}", id = sensitive("x\nz\nw") }, { a = "a", id = "{\"a\": 1}" }]
  sec = "a"
  bare {
    y {
      a = "{\"a\":1}"
    }
    y {
      a    = "x\nz\nw"
      name = "{}"
      l    = ["a", ""]
    }
  }
  bare {
    x {
      a    = "{}"
      name = "x\nz\nw"
      l    = ["", null]
    }
    x {
    }
    x {
      a    = null
      name = null
    }
  }
}
resource "echo_old" "r32" {
  mn  = { k = 1, bb = 2, id = 0 }
  sec = "{\"a\":1}"
  wos = "{\"a\": 1}"
}
resource "echo_new" "r33" {
  l    = ["c"]
  mo   = { id = { a = "" } }
  nmap = { bb = { a = "[1,\"\"]", name = sensitive("a"), l = ["[1,\"\"]"], sec = "a" }, id = { a = "x\ny", name = "b", l = ["", "a", null], sec = "" } }
  bl {
    l = []
  }
  bl {
    name = ""
    l    = ["{\"a\":1}", null, "", "a"]
  }
  bl {
    name = "a"
  }
}
resource "echo_old" "r34" {
  s = "c"
  bl {
    a    = null
    name = ""
    inner {
      name = "{}"
      l    = []
    }
    inner {
      name = ""
    }
  }
}
resource "echo_old" "r35" {
  ml = { k = [] }
  bs {
    a = "{\"a\": 1}"
  }
  bs {
  }
  one {
    a    = "x\ny"
    name = "{\"a\":1}"
  }
  bare {
  }
  bare {
    y {
      a    = "c"
      name = ""
      l    = ["x\ny", null]
    }
  }
  bare {
    y {
    }
    y {
      name = "{\"a\":1}"
    }
    y {
      a    = ""
      name = "a"
    }
  }
}
resource "echo_new" "r36" {
  d = 1
}
resource "echo_new" "r37" {
  o    = { a = "[1,\"\"]", n = 1 }
  nset = [{ a = sensitive("a"), name = null, l = ["{\"a\":1}", "{\"a\": 1}", "b"] }, { a = "{\"a\":1}", name = "a", l = ["x\nz\nw", "{\"a\": 1}"] }]
}
resource "echo_new" "r38" {
  mo = { id = { a = "" } }
  d  = { a = "a", b = 2 }
}
resource "echo_new" "r39" {
}
