resource "terraform_data" "new" {}
resource "echo_old" "r0" {
  mn = { k = 2, bb = 0 }
  ml = { bb = [null], id = ["{\"a\": 1}", null] }
}
resource "echo_old" "r1" {
  name = "x\ny"
  lo   = [{ a = sensitive("x\nz\nw"), l = ["{}"] }, null]
}
resource "echo_old" "r2" {
  wos = "b"
}
resource "echo_new" "r3" {
  one {
    a    = "x\ny"
    name = sensitive("a")
    l    = [jsondecode(terraform_data.new.id)]
  }
}
resource "echo_old" "r4" {
  name = "{\"a\": 1}"
  bare {
    x {
      l = null
    }
    x {
      a    = "x\ny"
      name = "c"
    }
  }
}
resource "echo_old" "r5" {
}
resource "echo_old" "r6" {
  l   = ["{}"]
  sec = "a"
  wos = "{}"
}
resource "echo_new" "r7" {
  o       = { a = "", n = 0 }
  nsingle = { a = "a", name = null, l = ["{}", "x\ny", "a"], sec = "" }
  bm "k0" {
    l = null
  }
  bm "k1" {
    a = "a"
    l = ["", null]
  }
  bm "k2" {
    name = "{}"
    l    = ["{\"a\":1}", "c", "[1,\"\"]", null]
  }
}
resource "echo_new" "r8" {
  l = ["", "b", "a"]
  t = ["{\"a\": 1}", null]
  d = { a = "a", b = 1 }
}
resource "echo_new" "r9" {
  s = "c"
  l = ["{\"a\":1}", "a"]
  o = { a = sensitive("{\"a\":1}"), n = 1 }
  d = ["{\"a\": 1}", "x\ny"]
}
resource "echo_old" "r10" {
  st  = ["x\ny", "x\ny"]
  sec = null
  wos = "a"
  bs {
  }
}
resource "echo_old" "r11" {
  s = "{\"a\": 1}"
  n = 1
  l = [jsondecode(terraform_data.new.id)]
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
  lo = [{ a = "{}", l = ["a", "{}", "x\nz\nw", "a"] }, { a = null, l = null }]
}
resource "echo_new" "r15" {
  o     = null
  t     = ["a", 2]
  nlist = [{ a = "", name = jsondecode(terraform_data.new.id), l = [jsondecode(terraform_data.new.id), "[1,\"\"]", "[1,\"\"]"], sec = jsondecode(terraform_data.new.id) }]
}
resource "echo_old" "r16" {
}
resource "echo_new" "r17" {
  m = { k = null, id = jsondecode(terraform_data.new.id) }
  d = null
}
resource "echo_new" "r18" {
  o = { a = "x\nz\nw", n = null }
  bm "k1" {
    a    = "a"
    name = "{\"a\":1}"
  }
  bm "k2" {
    a    = "a"
    name = "x\ny"
  }
}
resource "echo_new" "r19" {
  l    = ["a", sensitive("{\"a\": 1}"), "{\"a\":1}"]
  o    = { a = "{\"a\": 1}", n = 2 }
  mo   = { id = { a = null } }
  nmap = { k = { a = "{\"a\": 1}", name = "c", l = ["x\ny", null], sec = "a" }, bb = { a = "x\nz\nw", name = "x\ny", l = [], sec = "" }, id = { a = "[1,\"\"]", name = "{\"a\": 1}", l = ["c", "x\ny"], sec = "{\"a\":1}" } }
  bm "k0" {
  }
  bm "k1" {
    l = null
  }
  bm "k2" {
    l = ["b", "", "{}"]
  }
  one {
    a    = "b"
    name = "a"
  }
}
resource "echo_new" "r20" {
  o  = { a = null, n = null }
  mo = { bb = { a = jsondecode(terraform_data.new.id) } }
  d  = 2
}
resource "echo_new" "r21" {
  t       = ["c", 2]
  mo      = { k = { a = "{}" }, bb = { a = "a" } }
  nsingle = { a = "a", name = sensitive("{}"), l = [null, "a"], sec = "" }
  bl {
    a    = "a"
    name = "[1,\"\"]"
  }
  bl {
  }
  bl {
    a = ""
  }
  bm "k0" {
    a    = "x\nz\nw"
    name = "a"
    l    = ["", ""]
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
  o     = { a = "[1,\"\"]", n = jsondecode(terraform_data.new.id) }
  nlist = [{ a = jsondecode(terraform_data.new.id), name = "[1,\"\"]", l = jsondecode(terraform_data.new.id), sec = "a" }, sensitive({ a = "{}", name = "[1,\"\"]", l = ["{}", "a"], sec = "[1,\"\"]" }), { a = sensitive("x\ny"), name = "c", l = null, sec = "b" }]
  nmap  = {}
  bm "k0" {
    l = [null, "a"]
  }
  bm "k1" {
    name = ""
    l    = ["b", "", sensitive("a"), null]
  }
  bm "k2" {
    a = "b"
    l = []
  }
}
resource "echo_new" "r23" {
  d     = "b"
  nlist = [{ a = "x\ny", name = sensitive("c"), l = ["x\ny", "[1,\"\"]"], sec = "" }, { a = null, name = "x\ny", l = ["a"], sec = "" }]
  bl {
    l = ["[1,\"\"]"]
  }
  bl {
    a = "x\nz\nw"
    l = ["x\nz\nw", null]
  }
}
resource "echo_old" "r24" {
  so  = [{ a = null, id = "{\"a\":1}" }]
  wo  = null
  wos = "c"
}
resource "echo_old" "r25" {
  n  = 2
  ml = { k = ["{\"a\":1}", "", "a"], bb = null }
  wo = "b"
  bs {
    name = "a"
    l    = ["", "{\"a\": 1}", ""]
  }
  bare {
    y {
      a = ""
      l = ["{\"a\":1}", "{}"]
    }
    y {
    }
  }
  bare {
    dynamic "x" {
      for_each = jsondecode(terraform_data.new.id)
      content {
      }
    }
    y {
      name = "x\nz\nw"
    }
    y {
      a = "x\nz\nw"
      l = ["b", "a", "x\ny", "x\nz\nw"]
    }
  }
  bare {
    x {
      a = "x\nz\nw"
      l = ["x\ny", jsondecode(terraform_data.new.id), "a"]
    }
    x {
      name = "{\"a\":1}"
    }
    x {
      a    = null
      name = ""
    }
    y {
      a    = ""
      name = "c"
      l    = ["b", ""]
    }
    y {
      name = "a"
    }
    y {
      a = "{}"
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
  mn = { k = 0, bb = 1, id = 1 }
  lo = jsondecode(terraform_data.new.id)
  one {
    name = "x\nz\nw"
    l    = null
  }
}
resource "echo_new" "r30" {
  l = ["", "[1,\"\"]", "b"]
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
  so  = [{ a = "{}", id = sensitive("x\nz\nw") }, { a = "{\"a\": 1}", id = "c" }]
  sec = "a"
  bare {
    y {
      a = ""
    }
    y {
      a    = jsondecode(terraform_data.new.id)
      name = "{}"
      l    = null
    }
  }
  bare {
    y {
      name = jsondecode(terraform_data.new.id)
    }
    y {
    }
  }
  bare {
    x {
      a    = "{\"a\":1}"
      name = jsondecode(terraform_data.new.id)
      l    = ["", null]
    }
    x {
    }
    x {
      a    = sensitive("{}")
      name = "b"
    }
  }
}
resource "echo_old" "r32" {
  mn  = null
  sec = "x\nz\nw"
  wos = ""
}
resource "echo_new" "r33" {
  l    = [jsondecode(terraform_data.new.id)]
  mo   = { id = { a = "" } }
  nmap = jsondecode(terraform_data.new.id)
  bl {
    l = jsondecode(terraform_data.new.id)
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
  s = "{\"a\": 1}"
  bl {
    a    = null
    name = "{}"
    inner {
      name = "{}"
      l    = []
    }
    inner {
      name = "[1,\"\"]"
    }
  }
}
resource "echo_old" "r35" {
  ml = { k = [], id = ["{\"a\":1}"] }
  dynamic "bs" {
    for_each = jsondecode(terraform_data.new.id)
    content {
    }
  }
  one {
    a    = jsondecode(terraform_data.new.id)
    name = "{\"a\":1}"
  }
}
resource "echo_new" "r36" {
  d = 1
}
resource "echo_new" "r37" {
  o    = null
  nset = [{ a = sensitive("a"), name = null, l = [] }, { a = "[1,\"\"]", name = jsondecode(terraform_data.new.id), l = ["x\nz\nw", "{\"a\": 1}"] }]
}
resource "echo_new" "r38" {
  mo = { id = { a = "" } }
  d  = [null, null]
}
resource "echo_new" "r39" {
}
