// Scripts for duktape.c. Each exercises another part of the engine and returns text to checksum.
({
  primes: function (round) {
    var composite = new Uint8Array(6000 + round), primes = [];
    for (var i = 2; i < composite.length; i++) {
      if (composite[i]) continue;
      primes.push(i);
      for (var j = i * i; j < composite.length; j += i) composite[j] = 1;
    }
    return primes.join();
  },

  closures: function (round) {
    function fibonacci(n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
    function adder(step) { return function (x) { return (x * 31 + step) | 0; }; }
    var steps = [];
    for (var i = 0; i < 300; i++) steps.push(adder(i ^ round));
    return steps.reduce(function (x, step) { return step(x); }, fibonacci(16));
  },

  trees: function (round) {
    function Node(key) { this.key = key; this.left = this.right = null; }
    Node.prototype.insert = function (key) {
      var side = key < this.key ? 'left' : 'right';
      if (this[side]) this[side].insert(key); else this[side] = new Node(key);
    };
    Object.defineProperty(Node.prototype, 'height', {get: function () {
      return 1 + Math.max(this.left ? this.left.height : 0, this.right ? this.right.height : 0);
    }});
    var root = new Node(5000), key = round + 1;
    for (var i = 0; i < 400; i++) root.insert(key = key * 7919 % 10007);
    var text = root.height + JSON.stringify(root);
    root.cycle = root;
    root = null;
    Duktape.gc();
    return text;
  },

  text: function (round) {
    var words = [], counts = {};
    for (var i = 0; i < 300; i++) words.push(((i + round) * 2654435761 % 46649).toString(36));
    var text = words.join(' ').replace(/\b([a-m])(\w+?)(\d|$)/g, function (all, a, b, c) {
      return c + b.toUpperCase() + a;
    });
    text.split(/\s+/).forEach(function (word) { counts[word[0]] = (counts[word[0]] || 0) + 1; });
    return words.sort().join('') + Object.keys(counts) + text.lastIndexOf('a') +
        decodeURIComponent(encodeURIComponent(text + '\u00e9\u4e16\ud83d\ude00')).toUpperCase();
  },

  numbers: function (round) {
    var x = 1, y = 0, dx = 0, dy = 1.1 + round / 1000, samples = [];
    for (var i = 0; i < 1500; i++) {
      var cube = Math.pow(Math.sqrt(x * x + y * y), 3);
      x += (dx -= x / cube / 100) / 100;
      y += (dy -= y / cube / 100) / 100;
      if (i % 50 === 0) {
        samples.push(x, y.toFixed(7), (dx * 1e40).toExponential(9), parseFloat('' + dy),
                     Math.atan2(y, x).toPrecision(8), (x * 1e12) >>> 3, Math.round(y * 99) % 7);
      }
    }
    return samples.concat(0 / 0, -1 / 0, 5e-324, new Date(1e12 + round * 1e9).toISOString(),
                          Date.parse('2001-02-03T04:05:06Z')).join();
  },

  encodings: function (round) {
    var view = new DataView(new ArrayBuffer(512)), records = [];
    for (var i = 0; i < 60; i++) {
      view.setFloat64(i * 8, (i + round) / 7, i % 2 === 0);
      records.push({id: view.getInt16(i * 8 + 1), tags: ['a\n' + i, null, i > 9], ratio: i / 8});
    }
    var copy = CBOR.decode(CBOR.encode(JSON.parse(JSON.stringify(records, null, 2))));
    var base64 = Duktape.enc('base64', new Uint8Array(view.buffer));
    return Duktape.enc('jx', copy) + base64 + Duktape.enc('hex', Duktape.dec('base64', base64));
  },

  control: function (round) {
    var log = [];
    var counter = new Duktape.Thread(function (n) {
      for (;;) n += Duktape.Thread.yield(n);
    });
    var doubler = new Proxy({}, {get: function (target, key) { return key + key; }});
    for (var i = 0; i < 100; i++) {
      try {
        switch ((i + round) % 5) {
          case 0: throw new RangeError('at ' + i);
          case 1: log.push(null.field); break;
          case 2: log.push(eval('(function (a) { return a << ' + i % 31 + '; })')(i)); break;
          case 3: log.push(doubler['k' + i]); continue;
          default: eval('1 +* 2');
        }
      } catch (error) {
        log.push(error.name);
      } finally {
        log.push(Duktape.Thread.resume(counter, i));
      }
    }
    return log.join();
  }
})
