/* Made by `npm run bundle` from src/render/html/web. It includes these libraries.

d3-array

Copyright 2010-2026 Mike Bostock

Permission to use, copy, modify, and/or distribute this software for any purpose
with or without fee is hereby granted, provided that the above copyright notice
and this permission notice appear in all copies.

THE SOFTWARE IS PROVIDED "AS IS" AND THE AUTHOR DISCLAIMS ALL WARRANTIES WITH
REGARD TO THIS SOFTWARE INCLUDING ALL IMPLIED WARRANTIES OF MERCHANTABILITY AND
FITNESS. IN NO EVENT SHALL THE AUTHOR BE LIABLE FOR ANY SPECIAL, DIRECT,
INDIRECT, OR CONSEQUENTIAL DAMAGES OR ANY DAMAGES WHATSOEVER RESULTING FROM LOSS
OF USE, DATA OR PROFITS, WHETHER IN AN ACTION OF CONTRACT, NEGLIGENCE OR OTHER
TORTIOUS ACTION, ARISING OUT OF OR IN CONNECTION WITH THE USE OR PERFORMANCE OF
THIS SOFTWARE.

d3-color

Copyright 2010-2026 Mike Bostock

Permission to use, copy, modify, and/or distribute this software for any purpose
with or without fee is hereby granted, provided that the above copyright notice
and this permission notice appear in all copies.

THE SOFTWARE IS PROVIDED "AS IS" AND THE AUTHOR DISCLAIMS ALL WARRANTIES WITH
REGARD TO THIS SOFTWARE INCLUDING ALL IMPLIED WARRANTIES OF MERCHANTABILITY AND
FITNESS. IN NO EVENT SHALL THE AUTHOR BE LIABLE FOR ANY SPECIAL, DIRECT,
INDIRECT, OR CONSEQUENTIAL DAMAGES OR ANY DAMAGES WHATSOEVER RESULTING FROM LOSS
OF USE, DATA OR PROFITS, WHETHER IN AN ACTION OF CONTRACT, NEGLIGENCE OR OTHER
TORTIOUS ACTION, ARISING OUT OF OR IN CONNECTION WITH THE USE OR PERFORMANCE OF
THIS SOFTWARE.

d3-format

Copyright 2010-2026 Mike Bostock

Permission to use, copy, modify, and/or distribute this software for any purpose
with or without fee is hereby granted, provided that the above copyright notice
and this permission notice appear in all copies.

THE SOFTWARE IS PROVIDED "AS IS" AND THE AUTHOR DISCLAIMS ALL WARRANTIES WITH
REGARD TO THIS SOFTWARE INCLUDING ALL IMPLIED WARRANTIES OF MERCHANTABILITY AND
FITNESS. IN NO EVENT SHALL THE AUTHOR BE LIABLE FOR ANY SPECIAL, DIRECT,
INDIRECT, OR CONSEQUENTIAL DAMAGES OR ANY DAMAGES WHATSOEVER RESULTING FROM LOSS
OF USE, DATA OR PROFITS, WHETHER IN AN ACTION OF CONTRACT, NEGLIGENCE OR OTHER
TORTIOUS ACTION, ARISING OUT OF OR IN CONNECTION WITH THE USE OR PERFORMANCE OF
THIS SOFTWARE.

d3-hierarchy

Copyright 2010-2026 Mike Bostock

Permission to use, copy, modify, and/or distribute this software for any purpose
with or without fee is hereby granted, provided that the above copyright notice
and this permission notice appear in all copies.

THE SOFTWARE IS PROVIDED "AS IS" AND THE AUTHOR DISCLAIMS ALL WARRANTIES WITH
REGARD TO THIS SOFTWARE INCLUDING ALL IMPLIED WARRANTIES OF MERCHANTABILITY AND
FITNESS. IN NO EVENT SHALL THE AUTHOR BE LIABLE FOR ANY SPECIAL, DIRECT,
INDIRECT, OR CONSEQUENTIAL DAMAGES OR ANY DAMAGES WHATSOEVER RESULTING FROM LOSS
OF USE, DATA OR PROFITS, WHETHER IN AN ACTION OF CONTRACT, NEGLIGENCE OR OTHER
TORTIOUS ACTION, ARISING OUT OF OR IN CONNECTION WITH THE USE OR PERFORMANCE OF
THIS SOFTWARE.

d3-interpolate

Copyright 2010-2026 Mike Bostock

Permission to use, copy, modify, and/or distribute this software for any purpose
with or without fee is hereby granted, provided that the above copyright notice
and this permission notice appear in all copies.

THE SOFTWARE IS PROVIDED "AS IS" AND THE AUTHOR DISCLAIMS ALL WARRANTIES WITH
REGARD TO THIS SOFTWARE INCLUDING ALL IMPLIED WARRANTIES OF MERCHANTABILITY AND
FITNESS. IN NO EVENT SHALL THE AUTHOR BE LIABLE FOR ANY SPECIAL, DIRECT,
INDIRECT, OR CONSEQUENTIAL DAMAGES OR ANY DAMAGES WHATSOEVER RESULTING FROM LOSS
OF USE, DATA OR PROFITS, WHETHER IN AN ACTION OF CONTRACT, NEGLIGENCE OR OTHER
TORTIOUS ACTION, ARISING OUT OF OR IN CONNECTION WITH THE USE OR PERFORMANCE OF
THIS SOFTWARE.

d3-scale

Copyright 2010-2026 Mike Bostock

Permission to use, copy, modify, and/or distribute this software for any purpose
with or without fee is hereby granted, provided that the above copyright notice
and this permission notice appear in all copies.

THE SOFTWARE IS PROVIDED "AS IS" AND THE AUTHOR DISCLAIMS ALL WARRANTIES WITH
REGARD TO THIS SOFTWARE INCLUDING ALL IMPLIED WARRANTIES OF MERCHANTABILITY AND
FITNESS. IN NO EVENT SHALL THE AUTHOR BE LIABLE FOR ANY SPECIAL, DIRECT,
INDIRECT, OR CONSEQUENTIAL DAMAGES OR ANY DAMAGES WHATSOEVER RESULTING FROM LOSS
OF USE, DATA OR PROFITS, WHETHER IN AN ACTION OF CONTRACT, NEGLIGENCE OR OTHER
TORTIOUS ACTION, ARISING OUT OF OR IN CONNECTION WITH THE USE OR PERFORMANCE OF
THIS SOFTWARE.

preact

The MIT License (MIT)

Copyright (c) 2015-present Jason Miller

Permission is hereby granted, free of charge, to any person obtaining a copy
of this software and associated documentation files (the "Software"), to deal
in the Software without restriction, including without limitation the rights
to use, copy, modify, merge, publish, distribute, sublicense, and/or sell
copies of the Software, and to permit persons to whom the Software is
furnished to do so, subject to the following conditions:

The above copyright notice and this permission notice shall be included in all
copies or substantial portions of the Software.

THE SOFTWARE IS PROVIDED "AS IS", WITHOUT WARRANTY OF ANY KIND, EXPRESS OR
IMPLIED, INCLUDING BUT NOT LIMITED TO THE WARRANTIES OF MERCHANTABILITY,
FITNESS FOR A PARTICULAR PURPOSE AND NONINFRINGEMENT. IN NO EVENT SHALL THE
AUTHORS OR COPYRIGHT HOLDERS BE LIABLE FOR ANY CLAIM, DAMAGES OR OTHER
LIABILITY, WHETHER IN AN ACTION OF CONTRACT, TORT OR OTHERWISE, ARISING FROM,
OUT OF OR IN CONNECTION WITH THE SOFTWARE OR THE USE OR OTHER DEALINGS IN THE
SOFTWARE.
*/
"use strict";(()=>{var $,Lt,Xi,se,Un,on,Et,en,Ot,jn,Bn,Gi,De=Symbol.for("pv"),an={},sn=[],Yi=/^m(i|n|o|s|text|space)$/,Pt=Array.isArray,It=sn.slice,he=Object.assign;function fe(e){
e&&e.parentNode&&e.remove()}function nn(e,n,t,r,i){var o={type:e,props:n,key:t,ref:r,__k:null,__:null,__b:0,__e:null,__c:null,constructor:De,__v:i||++Lt,__i:-1,__u:0};return!i&&$.vnode&&$.
vnode(o),o}function S(e){return e.children}function tn(e,n){this.props=e,this.context=n,this.__g=0}function me(e,n){if(n!=null){for(var t;n<e.__k.length;n++)if((t=e.__k[n])&&
t.__e)return t.__e;if(typeof e.type!="function"||e.props.__P)return null}return e.__&&me(e.__,e.__i+1)}function $t(e){(8&e.__g||(e.__g|=8,se.push(e),on++))&&Un==
$.debounceRendering||((Un=$.debounceRendering)||queueMicrotask)(Dt)}function Dt(){try{for(var e,n,t,r,i,o,a,s=1;se.length;)if($.__k&&$.__k(),se.length>s&&se.sort(
Et),e=se.shift(),s=se.length,e&&8&e.__g&&(i=e.__P)&&(r=(n=e.__v).__e,o=[],a=[],(t=he({constructor:De},n)).__v=n.__v+1,$.vnode&&$.vnode(t),Vn(i,t,n,e.__n,i.namespaceURI,
32&n.__u?[r]:null,o,r||me(n),32&n.__u,a),t.__v=n.__v,t.__.__k[t.__i]=t,zt(o,t,a),n.__=n.__e=null,t.__e!=r))for(;(t=t.__)&&t.__c&&!t.props.__P;)t.__e=null,t.__k.
some(function(c){return c&&(t.__e=c.__e)})}finally{(on=se.length)&&(Un||queueMicrotask)(Dt)}}function Ft(e,n,t,r,i,o,a,s,c,l,f){var h,m,d,g,x,b,y,p=r.__k||sn;for(Pt(
n)||(n=[n]),c=Qi(t,n,p,c,b=n.length),h=0;h<b;h++)(d=t.__k[h])!=null&&(m=~d.__i&&p[d.__i]||an,d.__i=h,y=Vn(e,d,m,i,o,a,s,c,l,f),g=d.__e,(m.ref!=d.ref||8&m.__u)&&
(m.ref&&Xn(m.ref,null,d,m),d.ref&&f.push(d.ref,d.__c||g,d)),x=x||g,!(4&d.__u)||d.__v&&c&&c==m.__e&&typeof d.type=="function"?typeof d.type=="function"&&y!==void 0?
c=y:g&&(c=g.nextSibling):c=qt(d,c,e,!m.__v),m.__&&(m.__=m.__e=null),d.__u&=-21);return t.__e=x,c}function Qi(e,n,t,r,i){var o,a,s,c,l,f,h,m,d,g=t.length,x=g,b=0,
y=0,p=e.__k=Array(i);for(o=0;o<i;o++)(a=n[o])!=null&&typeof a!="boolean"&&typeof a!="function"?(typeof a!="object"||a.constructor===String?a=p[o]=nn(null,a):Pt(
a)?a=p[o]=nn(S,{children:a}):a.constructor===De&&a.__b?a=p[o]=nn(a.type,a.props,a.key,a.ref,a.__v):p[o]=a,c=o+b,a.__=e,a.__b=e.__b+1,s=null,~(l=a.__i=Zi(a,t,c,x))&&
(x--,(s=t[l])&&(s.__u|=2)),s&&s.__v?(a.__u|=16,l==c-1?b--:l==c+1?b++:l!=c&&(l>c?b--:b++,y=1)):(~l||(i>g?b--:i<g&&b++),typeof a.type!="function"&&(a.__u|=4))):p[o]=
null;if(y){for(f=[],h=[],o=0;o<i;o++)if((a=p[o])&&16&a.__u){for(b=0,m=f.length;b<m;)f[d=b+m>>1]<a.__i?b=d+1:m=d;f[b]=a.__i,h[o]=b+1}for(b=f.length;o--;)h[o]&&(h[o]==
b?b--:p[o].__u|=4)}if(x)for(o=0;o<g;o++)!(s=t[o])||2&s.__u||(s.__e==r&&(r=me(s)),Gn(s,s));return r}function qt(e,n,t,r){var i,o,a,s,c;if(typeof e.type=="functio\
n"){if(e.props.__P)return n;if(i=e.__k)for(o=0;o<i.length;o++)(a=i[o])&&(a.__=e,n=qt(a,n,t,!1));return n}for(n&&!n.parentNode&&(n=me(e))&&!n.parentNode&&(n=null),
s=e.__e,c=n;c&&c.nodeType==8;)c=c.nextSibling;for(s!=c&&(!r&&t.moveBefore&&s.parentNode?t.moveBefore(s,n):t.insertBefore(s,n||null)),n=s;(n=n&&n.nextSibling)&&n.
nodeType==8&&!n.data.startsWith("$s"););return n}function Zi(e,n,t,r){var i,o=e.key,a=e.type,s=n[t],c=s&&!(2&s.__u);if(s===null&&o==null||c&&o==s.key&&a==s.type)return t;if(r>(c?1:0)){for(i=t-1;i>=0;i--)if((s=
n[i])&&!(2&s.__u)&&o==s.key&&a==s.type)return i;for(i=t+1;i<n.length;i++)if((s=n[i])&&!(2&s.__u)&&o==s.key&&a==s.type)return i}return-1}function At(e,n,t){t==null&&
(t=""),n[0]=="-"?e.setProperty(n,t):e[n]=t}function Je(e,n,t,r,i){var o,a;if(n=="style")if(typeof t=="string")e.style.cssText=t;else{if(typeof r=="string"&&(e.style.
cssText=r=""),r)for(n in r)t&&n in t||At(e.style,n);if(t)for(n in t)r&&t[n]===r[n]||At(e.style,n,t[n])}else if(n[0]=="o"&&n[1]=="n")typeof t!="function"&&(t=null),
(e.__e||(e.__e={}))[n]=t,t&&typeof r=="function"||(a=Bn[n]||(Bn[n]=Ji(n)),(e.__a||(e.__a={}))[n]=jn,o=n!=(n=n.replace(Ot,"$1")),(n=n.slice(2))[0]<"a"&&(n=n.toLowerCase()),
t?e.addEventListener(n,a,o):e.removeEventListener(n,a,o));else{if(i=="http://www.w3.org/2000/svg")n=n.replace(/xlink(H|:h)/,"h").replace(/sName$/,"s");else if(n!=
"width"&&n!="height"&&n!="href"&&n!="list"&&n!="form"&&n!="tabIndex"&&n!="download"&&n!="rowSpan"&&n!="colSpan"&&n!="role"&&n!="popover"&&n in e)try{return void(e[n]=
t??"")}catch{}if(typeof t=="function")return;t==null||t===!1&&n[4]!="-"?e.removeAttribute(n):e.setAttribute(n,n=="popover"&&t==1?"":t)}}function Ji(e){return function(n){
var t=this.__e;if(t){if(t=t[e],n[en]==null)n[en]=jn++;else if(n[en]<this.__a[e])return;return t($.event?$.event(n):n)}}}function Vn(e,n,t,r,i,o,a,s,c,l){var f,h,
m,d,g,x,b,y,p,_,w,T,M,E,N,k,O,P,R=n.type;if(n.constructor!==De)return null;128&t.__u&&(c=32&t.__u,f=t.__c.__z)&&(n.__u|=c,h=o=[],f.nodeType==8?s=rn(f,o):o.push(
f),s=o[0]||s),(f=$.__b)&&f(n);e:if(typeof R=="function"){m=a.length;try{if(y=n.props,p=(f=R.prototype)&&f.render,_=(f=R.contextType)&&r[f.__c],w=f?_?_.props.value:
f.__:r,(d=t.__c)?(n.__c=d,2&d.__g&&(d.__g|=1)):(p?n.__c=d=new R(y,w):(n.__c=d=new tn(y,w),d.constructor=R,d.render=no),_&&_.sub(d),d.state||(d.state={}),d.__n=r,
d.__g|=8,d.__h=[],d.__k=[]),p&&(d.__s||(d.__s=d.state),R.getDerivedStateFromProps&&(d.__s==d.state&&(d.__s=he({},d.__s)),he(d.__s,R.getDerivedStateFromProps(y,d.
__s)))),g=d.props,x=d.state,d.__v=n,t.__c){if(y!==g&&p&&!R.getDerivedStateFromProps&&d.componentWillReceiveProps&&d.componentWillReceiveProps(y,w),n.__v==t.__v&&
!(8&d.__g)||!(4&d.__g)&&d.shouldComponentUpdate&&d.shouldComponentUpdate(y,d.__s,w)===!1){n.__v!=t.__v&&(d.props=y,d.state=d.__s,d.__g&=-9),n.__e=t.__e,n.__k=t.
__k,n.__k.some(function(I){I&&(I.__=n)}),sn.push.apply(d.__h,d.__k),d.__k=[],d.__h.length&&a.push(d),s=me(t);break e}d.componentWillUpdate&&d.componentWillUpdate(
y,d.__s,w),p&&d.componentDidUpdate&&d.__h.push(function(){d.componentDidUpdate(g,x,b)})}else p&&!R.getDerivedStateFromProps&&d.componentWillMount&&d.componentWillMount(),
p&&d.componentDidMount&&d.__h.push(d.componentDidMount);d.context=w,d.props=y,d.__P=e,d.__g&=-5,T=$.__r,M=p?1:25;do d.__g&=-9,T&&T(n),f=d.render(d.props,d.state=
d.__s,d.context);while(8&d.__g&&--M);p&&(sn.push.apply(d.__h,d.__k),d.__k=[]),d.state=d.__s,d.getChildContext&&(r=he({},r,d.getChildContext())),p&&t.__c&&d.getSnapshotBeforeUpdate&&
(b=d.getSnapshotBeforeUpdate(g,x)),E=f&&f.type===S&&f.key==null?f.props.children:f,y.__P&&(f=s,i=(e=y.__P).namespaceURI,c=o=null,t.props&&t.props.__P!=e&&(t.__k.
some(function(I){I&&Gn(I,I)}),t.__k=null),s=t.__k&&me(t,0)),s=Ft(e,E,n,t,r,i,o,a,s,c,l),y.__P&&(n.__e=null,s=f),n.__u&=-161,h&&h.some(fe),d.__h.length&&a.push(d),
1&d.__g&&(d.__g&=-4)}catch(I){if(a.length=m,n.__v=null,c||o)if(I&&I.then){if(n.__u|=128|c,o){for(~(O=o.indexOf(s||void 0))||(O=o.length);(P=o[O-1])&&P.nodeType==
8;)O--;for(;O<o.length;O++)if(P=o[O])if(o[O]=null,N){if(P==k)break}else{if(P.nodeType!=8)break;P.data.startsWith("$s")&&(k=rn(N=P))}}if(!N){for(;s&&s.nodeType==
8&&s.nextSibling;)s=s.nextSibling;N=s}(f=rn(N=n.__c.__z||(n.__c.__z=N)))?(n.__e=N,s=f):n.__e=s,s=s&&s.nextSibling}else o&&o.some(fe);else n.__e=t.__e;n.__k||(n.
__k=t.__k||[]),n.__k.some(function(K){K&&(K.__=n)}),I&&I.then||Ht(n),(f=t.__c)&&f.__v!=n&&((n.__c=f).__v=n),$.__e(I,n,t)}}else s=n.__e=eo(t.__e,n,t,r,i,o,a,c,l,
e);return(f=$.diffed)&&f(n),s}function rn(e,n){if(e&&e.nodeType==8&&e.data.startsWith("$s"))for(var t=1;e=e.nextSibling;){if(e.nodeType==8){if(e.data.startsWith(
"$s"))t++;else if(e.data.startsWith("/$s")&&!--t)return e}n&&n.push(e)}}function Ht(e){e&&(e.__c&&(e.__c.__g|=4),e.__k&&e.__k.some(Ht))}function zt(e,n,t){for(var r=0;r<
t.length;)Xn(t[r++],t[r++],t[r++]);$.__c&&$.__c(n,e),e.some(function(i){try{e=i.__h,i.__h=[],e.some(function(o){o.call(i)})}catch(o){$.__e(o,i.__v)}})}function eo(e,n,t,r,i,o,a,s,c,l){
var f,h,m,d,g,x,b,y,p=t.props||an,_=n.props,w=n.type;if(w=="svg"?i="http://www.w3.org/2000/svg":w=="math"?i="http://www.w3.org/1998/Math/MathML":i||(i="http://w\
ww.w3.org/1999/xhtml"),o){for(f=0;f<o.length;f++)if((g=o[f])&&(w?g.localName==w:g.nodeType==3)){e=g,o[f]=null;break}}if(!e){if(y=l.ownerDocument||document,!w)return y.
createTextNode(_);e=y.createElementNS(i,w,_.is?_:l),s&&($.__m&&$.__m(n,o),s=!1),o=null}if(w){if(l=w=="template"&&e.content||e,o=w=="textarea"&&_.defaultValue!=null?
null:o&&It.call(l.childNodes),!s&&o)for(p={},f=0;f<e.attributes.length;f++)p[(g=e.attributes[f]).name]=g.value;for(f in p)g=p[f],f=="dangerouslySetInnerHTML"?m=
g:f=="children"||f in _||f=="value"&&"defaultValue"in _||f=="checked"&&"defaultChecked"in _||Je(e,f,null,g,i);for(f in _)g=_[f],f=="children"?d=g:f=="dangerousl\
ySetInnerHTML"?h=g:f=="value"?x=g:f=="checked"?b=g:s&&typeof g!="function"||p[f]===g||Je(e,f,g,p[f],i);h?(s||m&&(h.__html==m.__html||h.__html==e.innerHTML)||(e.
innerHTML=h.__html),n.__k=[]):(m&&(e.textContent=""),(w=="foreignObject"||i=="http://www.w3.org/1998/Math/MathML"&&Yi.test(w))&&(i="http://www.w3.org/1999/xhtml"),
Ft(l,d,n,t,r,i,o,a,o?o[0]:t.__k&&me(t,0),s,c),o&&o.some(fe)),s&&w!="textarea"||(f="value",w=="progress"&&x==null?e.removeAttribute(f):x==null||x===e[f]&&(w!="pr\
ogress"||x)||Je(e,f,x,p[f],i),f="checked",b!=null&&b!=e[f]&&Je(e,f,b,p[f],i))}else p===_||s&&e.data==_||(e.data=_);return e}function Xn(e,n,t,r){try{typeof e=="\
function"?n?n.__x=e(n)||1:r&&(r=r.__c||r.__e)&&(n=r.__x)&&(r.__x=null,typeof n=="function"?n():e(null)):e.current=n}catch(i){$.__e(i,t)}}function Gn(e,n,t){var r,
i,o,a;if($.unmount&&$.unmount(e),!(r=e.ref)||r.current&&r.current!=e.__e||Xn(r,null,n,e),r=e.__c){if(r.componentWillUnmount)try{r.componentWillUnmount()}catch(s){
$.__e(s,n)}r.__P=r.__n=null}if(r=e.__k)for(a=0;a<r.length;a++)r[a]&&Gn(r[a],n,typeof e.type!="function"||t&&!e.props.__P);t||((r=e.__c)&&(r=r.__z)&&(i=rn(r,o=[]))&&
(r==e.__e&&o.some(fe),fe(i),fe(r)),fe(e.__e)),e.__e=e.__c=e.__=null}function no(e,n,t){return this.constructor(e,t)}function Kt(e,n){var t,r,i,o;$.__&&$.__(e,n),
n.nodeType==9&&(n=n.documentElement),r=(t=e&&32&e.__u)?null:n.__k,n.__k=nn(S,{children:[e]}),i=[],o=[],Vn(n,n.__k,r||an,an,n.namespaceURI,r?null:n.firstChild?It.
call(n.childNodes):null,i,r?r.__e:n.firstChild,t,o),zt(i,n.__k,o),n.__k.props.children=null}$={__e:function(e,n,t,r){for(var i,o,a;n=n.__;)if((i=n.__c)&&(n=i.__v)&&!(1&i.__g)){i.__g|=4;try{if((a=(o=i.constructor)&&o.getDerivedStateFromError)&&i.setState(
o.getDerivedStateFromError(e)),i.componentDidCatch&&(i.componentDidCatch(e,r||{}),a=1),a&&8&i.__g)return void(i.__g|=2)}catch(s){e=s}}throw on=0,e}},Lt=0,Xi=function(e){
return e!=null&&e.constructor===De},tn.prototype.setState=function(e,n){var t=this.__s;t&&t!=this.state||(t=this.__s=he({},this.state)),typeof e=="function"&&(e=
e(he({},t),this.props)),e&&(he(t,e),this.__v&&(n&&this.__k.push(n),$t(this)))},tn.prototype.forceUpdate=function(e){this.__v&&(this.__g|=4,e&&this.__h.push(e),$t(
this))},tn.prototype.render=S,se=[],on=0,Et=function(e,n){return e.__v.__b-n.__v.__b},en=Symbol(),Ot=/(PointerCapture)$|Capture$/i,jn=0,Bn={},Gi=0;var Yt,Y,Wt,Yn=Object.is,un=0,Qt=[],ln=[],D=$,Ut=D.__r,Bt=D.diffed,jt=D.__c,Vt=D.unmount;function cn(e){var n=Yt++;D.__h&&D.__h(Y,n,un||e),un=0;var t=Y.__H||(Y.
__H={__:[],__h:[]});return t.__[n]||(t.__[n]={})}function W(e){return un=1,to(Jt,e)}function to(e,n,t){var r,i=cn(2);return i.t=e,i.__c||(i.__=[t?t(n):Jt(void 0,
n),function(o){var a=(i.__N||i.__)[0],s=i.t(a,o);Yn(a,s)||(i.__N=[s,i.__[1]],i.__c.setState({}))}],i.__c=Y,Y.__f||(Y.__f=!0,Y.shouldComponentUpdate=(r=Y.shouldComponentUpdate,
function(o,a,s){var c=this.__H;if(!c)return!0;var l=!1,f=this.props!=o;if(c.__.some(function(m){m.__N&&(l=!0,Yn(m.__[0],m.__N[0])||(f=!0))}),r){var h=r.call(this,
o,a,s);return l?h||f:h}return!l||f}))),i.__}function fn(e,n){var t=cn(3);!D.__s&&Zn(t.__H,n)&&(t.__P=!0,t.__=e,t.u=n,Y.__H.__h.push(t))}function H(e,n){var t=cn(
4);!D.__s&&Zn(t.__H,n)&&(t.__P=!1,t.__=e,t.u=n,Y.__h.push(t))}function Q(e){return un=5,B(function(){return{current:e}},[])}function B(e,n){var t=cn(7);return Zn(t.__H,n)&&(t.__=e(),t.__H=n),t.__}function Zt(e){for(var n,t=[],r=function(){try{Fe(n)}catch(i){e?D.__e(i,{__:(n=n.__P)&&n.__v}):(n.__c=function(){throw i},t.push(n))}};n=ln.shift();)r();ln=t}function ro(){
var e;do for(Zt(1);e=Qt.shift();){var n=e.__H;if(e.__P&&n)try{n.__h.some(Fe),n.__h.some(Qn),n.__h=[]}catch(t){n.__h=[],D.__e(t,e.__v)}}while(ln.length)}D.__k=Zt,
D.__r=function(e){Ut&&Ut(e);var n=e.__c,t=n.__H;t&&(Y==n?n.__h=[]:(t.__h.some(Fe),t.__h.some(Qn)),t.__h=[],t.__.some(function(r){r.__N&&(r.__=r.__N),r.u=r.__N=void 0})),
Y=n,Yt=0},D.diffed=function(e){Bt&&Bt(e);var n=e.__c;n&&n.__H&&(n.__H.__h.length&&Gt(Qt.push(n)),n.__H.__.some(function(t){t.u&&(t.__H=t.u)})),Y=null},D.__c=function(e,n){
n.some(function(t){try{t.__h.some(Fe),t.__h=t.__h.filter(function(r){return!r.__||Qn(r)})}catch(r){t.__h=[function(){throw r}]}}),jt&&jt(e,n)},D.unmount=function(e){
Vt&&Vt(e);var n,t,r=e.__c;r&&r.__H&&(r.__H.__.some(function(i){try{if(i.__P&&i.__c){if(t===void 0){for(t=e.__;t&&(!t.__c||!t.__c.__P);)t=t.__;t=t&&t.__c}i.__P=t,
Gt(ln.push(i))}else Fe(i)}catch(o){n=o}}),r.__H=void 0,n&&D.__e(n,r.__v))};var Xt=typeof requestAnimationFrame=="function";function io(e){var n=function(){clearTimeout(
t),Xt&&cancelAnimationFrame(r),setTimeout(e)},t=setTimeout(n,35),r=Xt&&requestAnimationFrame(n)}function Gt(e){e!=1&&Wt==D.requestAnimationFrame||((Wt=D.requestAnimationFrame)||
io)(ro)}function Fe(e){var n=e.__c;typeof n=="function"&&(e.__c=void 0,n())}function Qn(e){e.__c=e.__()}function Zn(e,n){return!e||e.length!=n.length||n.some(function(t,r){
return!Yn(t,e[r])})}function Jt(e,n){return typeof n=="function"?n(e):n}function er(e){return JSON.parse(document.getElementById(e)?.textContent??"null")}var v=er("data"),qe=[...v.processes.keys()].sort((e,n)=>v.processes[e].localeCompare(
v.processes[n],"en",{numeric:!0}));function hn(e){return er(`detail-${e}`)}var Jn=["ns","\xB5s","ms","s"];function nr(e,n){return Math.max(0,Math.min(n.length-1,Math.floor(Math.log10(Math.abs(e)||1)/3)))}function tr(e,n){let t=nr(e,n);
return`${Number((e/1e3**t).toPrecision(3))} ${n[t]}`.trim()}function z(e){return tr(e,Jn)}function j(e){return e>0?z(e):"n/a"}function He(e){return`${e<0?"-":"+"}${z(
Math.abs(e))}`}function ze(e,n){let t=nr(e,Jn),r=Math.max(0,Math.min(9,Math.ceil(3*t-Math.log10(n))));return`${(e/1e3**t).toFixed(r)} ${Jn[t]}`}function re(e,n){
return tr(e,["","K","M","G","T","P"].map(t=>t+n))}function U(e){return`${(100*e).toFixed(Math.abs(e)<.0995?1:0)}%`}var oo=new Intl.NumberFormat("en-US");function L(e){
return oo.format(e)}function mn(e){return`0x${e.toString(16).padStart(4,"0")}`}function dn(){let[e,n]=location.hash.split("?"),[,t="",r,i="",o=""]=/^#([a-z]*)(?:-(\d+))?(?:\/([a-z]+)-(.*))?$/.exec(e)??[];return{page:t,number:r?Number(r):null,
part:i,value:new URLSearchParams(`v=${o}`).get("v")??"",settings:Object.fromEntries(new URLSearchParams(n)),scrolled:history.state}}function pn(e,n){let t=new URLSearchParams(
Object.entries(n).flatMap(([r,i])=>i?[[r,i]]:[])).toString();return t?`${e}?${t}`:e}var tt={},et;function rr(){clearTimeout(et),tt={}}function rt(){let e=pn(location.
hash.split("?")[0]||"#",{...dn().settings,...tt});rr(),history.replaceState(scrollY,"",e==="#"?null:e)}function nt(){clearTimeout(et);let n=location.hash;et=setTimeout(
()=>location.hash===n&&rt(),150)}function we(e,n){H(()=>{Object.assign(tt,n),nt()},[e,JSON.stringify(n)])}function ue(e){rt(),location.hash=e}function ir(){let[
e,n]=W(dn);return fn(()=>{let t=()=>{rr(),n(dn())},r=i=>{let o=i.target.closest("a")?.getAttribute("href");o&&rt(),o===location.hash&&n({...dn(),scrolled:null})};
return addEventListener("hashchange",t),addEventListener("click",r),addEventListener("scroll",nt),()=>{removeEventListener("hashchange",t),removeEventListener("\
click",r),removeEventListener("scroll",nt)}},[]),e}var C={kernel:e=>`#kernel-${e}`,sourceLine:(e,n,t)=>pn(`#kernel-${e}/line-${encodeURIComponent(n)}`,{at:t?.toString()}),
instruction:(e,n)=>`#kernel-${e}/at-${n}`,line:e=>`#line-${e}`,rank:e=>`#rank-${e}`,diffRow:e=>`#diff-${e}`,timeline:(e,n)=>`#timeline/${e}-${n}`};var ao=Symbol.for("pv"),so=0;function u(e,n,t,r,i,o){n||(n={});var a,s,c=n;if("ref"in c&&typeof e!="function")for(s in c={},n)s=="ref"?a=n[s]:c[s]=n[s];var l={type:e,props:c,key:t,ref:a,__k:null,
__:null,__b:0,__e:null,__c:null,constructor:ao,__v:--so,__i:-1,__u:0};return(i||o)&&(l.__source=i,l.__self=o),$.vnode&&$.vnode(l),l}function A({title:e,children:n}){return u("section",{"aria-label":e,children:[u("h2",{children:e}),n]})}function V({texts:e,tone:n="soft"}){return u(S,{children:e.
map(t=>u("p",{class:n,children:t}))})}function de({share:e}){return u("span",{class:"bar",children:u("i",{style:{width:`${Math.min(100,100*e)}%`}})})}function gn({
shares:e}){return u("div",{class:"bars",children:e.toSorted((n,t)=>t[1]-n[1]).map(([n,t])=>u(S,{children:[u("span",{children:n.replace(/^the /,"")}),u(de,{share:t}),
u("span",{class:"number",children:U(t)})]}))})}function F({heads:e,rows:n}){let t=r=>e[r].startsWith("#")?"number":"words";return u("table",{children:[u("thead",
{children:u("tr",{children:e.map((r,i)=>u("th",{class:t(i),children:r.replace(/^#/,"")}))})}),u("tbody",{children:n.map(r=>u("tr",{children:r.map((i,o)=>u("td",
{class:t(o),children:i}))}))})]})}function _n(e){return e.endsWith("-roof")}function ve({rule:e}){return u("span",{class:`tag ${_n(e)?"INF":"OPT"}`,children:e})}
function Me({kind:e}){return u("a",{href:C.kernel(e),children:v.kinds[e].name})}function X({line:e}){return e<0?u(S,{children:"an unknown line"}):u("a",{href:C.
line(e),children:v.lines[e].place})}function ie({process:e}){return u("a",{href:C.rank(e),children:v.processes[e]})}function le({thing:e,number:n,total:t}){let r=t>
0?`This report has the numbers 0 to ${t-1}.`:"This report has none.";return u("section",{children:u("p",{class:"WRN",role:"alert",children:["There is no such ",
e," as ",n,". ",r]})})}function ke(e,n){let t=Q(null);return H(()=>{n&&(t.current?.scrollIntoView({block:"start"}),t.current?.focus({preventScroll:!0}))},[e,n]),
t}function yn(e){let n=e?.closest(".scroll");if(!e||!n)return;let t=n.querySelector("thead")?.offsetHeight??0,r=e.offsetTop+e.offsetHeight-n.clientHeight;n.scrollTop=
Math.min(e.offsetTop-t,Math.max(n.scrollTop,r))}function it(e){return e.isReal?e.difference>0?"slower":"faster":"soft"}function uo({row:e,route:n,isTarget:t}){let r=ke(n,t),{match:i}=e,[o,a,s,c]=e.cells,l=i&&
i.oldShape!==e.shape?`${i.oldShape} -> ${e.shape}`:e.shape;return u("section",{ref:r,tabIndex:-1,children:[u("h2",{class:"name",children:e.name}),u("p",{class:"\
soft",children:[l," \xB7 launches: ",o," \xB7 each: ",a||"none"," -> ",s||"none",i&&` \xB7 matched by ${i.by}`]}),u("p",{class:`verdict ${it(e)}`,children:[He(e.
difference),": ",c]}),e.details.map(f=>u("p",{children:f})),i?.before&&u("p",{children:["Before: ",i.before]}),i?.after&&u("p",{children:["After: ",i.after]}),u(
"div",{class:"tools",children:[i?.gone.map(f=>u("span",{class:`tag ${_n(f)?"slower":"faster"}`,children:["gone: ",f]})),i?.added.map(f=>u("span",{class:`tag ${_n(
f)?"faster":"slower"}`,children:["new: ",f]}))]}),i&&i.lines.length>0&&u(F,{heads:["#Change","#Old","#New","#Executed","Line","Source"],rows:i.lines}),i&&i.metrics.
length>0&&u(F,{heads:["Metric","Unit","#Old","#New"],rows:i.metrics})]})}function or({diff:e,route:n}){let[i,o]=W(Number(n.settings.rows)||200);we(n,{rows:i===200?
"":String(i)});let a=n.page==="diff"?n.number:null,s=new Set([...e.rows.keys()].filter(l=>e.rows[l].match?.deservesDetails??e.rows[l].details.length>0).slice(0,
20));a!==null&&a<e.rows.length&&s.add(a);let c=e.rows.slice(0,i).map((l,f)=>{let[h,m,d,g]=l.cells;return[u("span",{class:it(l),children:He(l.difference)}),u(S,{
children:[u("a",{href:C.diffRow(f),children:l.label}),u("div",{class:"soft",children:l.shape})]}),h,m,d,u("span",{class:it(l),children:g})]});return u(S,{children:[
e.answer.length>0&&u(A,{title:"In all",children:e.answer.map((l,f)=>u("p",{class:f===0?"verdict":"",children:l}))}),a!==null&&a>=e.rows.length&&u(le,{thing:"row",
number:a,total:e.rows.length}),u(A,{title:"Kernels",children:[e.matchesNothing&&u("p",{class:"WRN",children:"No kernel matches. Pair them with --pair OLD=NEW."}),
u(F,{heads:["#Change","Kernel","#Launches","#Old, each","#New, each","Result"],rows:c}),c.length<e.rows.length&&u("button",{type:"button",onClick:()=>o(4*i),children:[
"Show more of the ",L(e.rows.length)]})]}),[...s].map(l=>u(uo,{row:e.rows[l],route:n,isTarget:l===a},l))]})}function ar({x:e,tail:n,tip:t}){let r=6*Math.sign(n-t);return u("path",{class:"line",d:`M${e} ${n}V${t}m-5 ${r}l5 ${-r}l5 ${r}`})}function sr({figures:e}){let n=[
[1,"Kernel",""],[107,"L1 and shared",`hit rate ${e.l1_hit}, busy ${e.l1_busy}`],[175,"L2",`hit rate ${e.l2_hit}, busy ${e.l2_busy}`],[243,"DRAM",`busy ${e.dram_busy}`]],
t=[[48,`read ${e.l1_read}`,`written ${e.l1_write}`],[64,`global: ${e.global_loads}`,`global: ${e.global_stores}`],[80,`local: ${e.local_loads}`,`local: ${e.local_stores}`],
[96,`shared: ${e.shared_loads}`,`shared: ${e.shared_stores}`],[160,`read ${e.l2_read}`,`written ${e.l2_write}`],[228,`read ${e.dram_read}`,`written ${e.dram_write}`]];
return u("svg",{viewBox:"0 0 460 275",role:"group","aria-label":"Memory hierarchy",children:[n.map(([r,i,o],a)=>u(S,{children:[u("rect",{class:"box",x:1,y:r,width:458,
height:30,rx:6}),u("text",{class:"strong",x:12,y:r+19,children:i}),u("text",{x:448,y:r+19,"text-anchor":"end",children:o}),a>0&&u(ar,{x:20,tail:r-4,tip:n[a-1][0]+
34}),a>0&&u(ar,{x:240,tail:n[a-1][0]+34,tip:r-4})]})),t.map(([r,i,o])=>u(S,{children:[u("text",{x:32,y:r,children:i}),u("text",{x:252,y:r,children:o})]}))]})}function Ke(e,n){return e==null||n==null?NaN:e<n?-1:e>n?1:e>=n?0:NaN}function lo(e,n){return e==null||n==null?NaN:n<e?-1:n>e?1:n>=e?0:NaN}function ur(e){let n,t,
r;e.length!==2?(n=Ke,t=(s,c)=>Ke(e(s),c),r=(s,c)=>e(s)-c):(n=e===Ke||e===lo?e:co,t=e,r=e);function i(s,c,l=0,f=s.length){if(l<f){if(n(c,c)!==0)return f;do{let h=l+
f>>>1;t(s[h],c)<0?l=h+1:f=h}while(l<f)}return l}function o(s,c,l=0,f=s.length){if(l<f){if(n(c,c)!==0)return f;do{let h=l+f>>>1;t(s[h],c)<=0?l=h+1:f=h}while(l<f)}
return l}function a(s,c,l=0,f=s.length){let h=i(s,c,l,f-1);return h>l&&r(s[h-1],c)>-r(s[h],c)?h-1:h}return{left:i,center:a,right:o}}function co(){return 0}function fo(e){
return e===null?NaN:+e}var lr=ur(Ke),cr=lr.right,Hs=lr.left,zs=ur(fo).center;var Ks=fr(hr),Ws=fr(ho);function fr(e){return function(n,t,r=t){if(!((t=+t)>=0))throw new RangeError("invalid rx");if(!((r=+r)>=0))throw new RangeError("invalid\
 ry");let{data:i,width:o,height:a}=n;if(!((o=Math.floor(o))>=0))throw new RangeError("invalid width");if(!((a=Math.floor(a!==void 0?a:i.length/o))>=0))throw new RangeError(
"invalid height");if(!o||!a||!t&&!r)return n;let s=t&&e(t),c=r&&e(r),l=i.slice();return s&&c?(Se(s,l,i,o,a),Se(s,i,l,o,a),Se(s,l,i,o,a),Re(c,i,l,o,a),Re(c,l,i,o,
a),Re(c,i,l,o,a)):s?(Se(s,i,l,o,a),Se(s,l,i,o,a),Se(s,i,l,o,a)):c&&(Re(c,i,l,o,a),Re(c,l,i,o,a),Re(c,i,l,o,a)),n}}function Se(e,n,t,r,i){for(let o=0,a=r*i;o<a;)
e(n,t,o,o+=r,1)}function Re(e,n,t,r,i){for(let o=0,a=r*i;o<r;++o)e(n,t,o,o+a,r)}function ho(e){let n=hr(e);return(t,r,i,o,a)=>{i<<=2,o<<=2,a<<=2,n(t,r,i+0,o+0,a),
n(t,r,i+1,o+1,a),n(t,r,i+2,o+2,a),n(t,r,i+3,o+3,a)}}function hr(e){let n=Math.floor(e);if(n===e)return mo(e);let t=e-n,r=2*e+1;return(i,o,a,s,c)=>{if(!((s-=c)>=
a))return;let l=n*o[a],f=c*n,h=f+c;for(let m=a,d=a+f;m<d;m+=c)l+=o[Math.min(s,m)];for(let m=a,d=s;m<=d;m+=c)l+=o[Math.min(s,m+f)],i[m]=(l+t*(o[Math.max(a,m-h)]+
o[Math.min(s,m+h)]))/r,l-=o[Math.max(a,m-f)]}}function mo(e){let n=2*e+1;return(t,r,i,o,a)=>{if(!((o-=a)>=i))return;let s=e*r[i],c=a*e;for(let l=i,f=i+c;l<f;l+=
a)s+=r[Math.min(o,l)];for(let l=i,f=o;l<=f;l+=a)s+=r[Math.min(o,l+c)],t[l]=s/n,s-=r[Math.max(i,l-c)]}}var po=Array.prototype,Us=po.slice;var go=Math.sqrt(50),_o=Math.sqrt(10),yo=Math.sqrt(2);function bn(e,n,t){let r=(n-e)/Math.max(0,t),i=Math.floor(Math.log10(r)),o=r/Math.pow(10,i),a=o>=go?10:o>=
_o?5:o>=yo?2:1,s,c,l;return i<0?(l=Math.pow(10,-i)/a,s=Math.round(e*l),c=Math.round(n*l),s/l<e&&++s,c/l>n&&--c,l=-l):(l=Math.pow(10,i)*a,s=Math.round(e/l),c=Math.
round(n/l),s*l<e&&++s,c*l>n&&--c),c<s&&.5<=t&&t<2?bn(e,n,t*2):[s,c,l]}function wn(e,n,t){if(n=+n,e=+e,t=+t,!(t>0))return[];if(e===n)return[e];let r=n<e,[i,o,a]=r?
bn(n,e,t):bn(e,n,t);if(!(o>=i))return[];let s=o-i+1,c=new Array(s);if(r)if(a<0)for(let l=0;l<s;++l)c[l]=(o-l)/-a;else for(let l=0;l<s;++l)c[l]=(o-l)*a;else if(a<
0)for(let l=0;l<s;++l)c[l]=(i+l)/-a;else for(let l=0;l<s;++l)c[l]=(i+l)*a;return c}function xn(e,n,t){return n=+n,e=+e,t=+t,bn(e,n,t)[2]}function mr(e,n,t){n=+n,
e=+e,t=+t;let r=n<e,i=r?xn(n,e,t):xn(e,n,t);return(r?-1:1)*(i<0?1/-i:i)}var Bs=bo(Math.random);function bo(e){return function(t,r=0,i=t.length){let o=i-(r=+r);for(;o;){let a=e()*o--|0,s=t[o+r];t[o+r]=t[a+r],t[a+r]=s}return t}}function $e(e,n,t){e.prototype=n.prototype=t,t.constructor=e}function Be(e,n){var t=Object.create(e.prototype);for(var r in n)t[r]=n[r];return t}function ce(){}
var ye=.7,Ce=1/ye,Ne="\\s*([+-]?\\d+)\\s*",We="\\s*([+-]?(?:\\d*\\.)?\\d+(?:[eE][+-]?\\d+)?)\\s*",ee="\\s*([+-]?(?:\\d*\\.)?\\d+(?:[eE][+-]?\\d+)?)%\\s*",xo=/^#([0-9a-f]{3,8})$/,
wo=new RegExp(`^rgb\\(${Ne},${Ne},${Ne}\\)$`),vo=new RegExp(`^rgb\\(${ee},${ee},${ee}\\)$`),Mo=new RegExp(`^rgba\\(${Ne},${Ne},${Ne},${We}\\)$`),ko=new RegExp(`\
^rgba\\(${ee},${ee},${ee},${We}\\)$`),So=new RegExp(`^hsl\\(${We},${ee},${ee}\\)$`),Ro=new RegExp(`^hsla\\(${We},${ee},${ee},${We}\\)$`),dr={aliceblue:15792383,
antiquewhite:16444375,aqua:65535,aquamarine:8388564,azure:15794175,beige:16119260,bisque:16770244,black:0,blanchedalmond:16772045,blue:255,blueviolet:9055202,brown:10824234,
burlywood:14596231,cadetblue:6266528,chartreuse:8388352,chocolate:13789470,coral:16744272,cornflowerblue:6591981,cornsilk:16775388,crimson:14423100,cyan:65535,darkblue:139,
darkcyan:35723,darkgoldenrod:12092939,darkgray:11119017,darkgreen:25600,darkgrey:11119017,darkkhaki:12433259,darkmagenta:9109643,darkolivegreen:5597999,darkorange:16747520,
darkorchid:10040012,darkred:9109504,darksalmon:15308410,darkseagreen:9419919,darkslateblue:4734347,darkslategray:3100495,darkslategrey:3100495,darkturquoise:52945,
darkviolet:9699539,deeppink:16716947,deepskyblue:49151,dimgray:6908265,dimgrey:6908265,dodgerblue:2003199,firebrick:11674146,floralwhite:16775920,forestgreen:2263842,
fuchsia:16711935,gainsboro:14474460,ghostwhite:16316671,gold:16766720,goldenrod:14329120,gray:8421504,green:32768,greenyellow:11403055,grey:8421504,honeydew:15794160,
hotpink:16738740,indianred:13458524,indigo:4915330,ivory:16777200,khaki:15787660,lavender:15132410,lavenderblush:16773365,lawngreen:8190976,lemonchiffon:16775885,
lightblue:11393254,lightcoral:15761536,lightcyan:14745599,lightgoldenrodyellow:16448210,lightgray:13882323,lightgreen:9498256,lightgrey:13882323,lightpink:16758465,
lightsalmon:16752762,lightseagreen:2142890,lightskyblue:8900346,lightslategray:7833753,lightslategrey:7833753,lightsteelblue:11584734,lightyellow:16777184,lime:65280,
limegreen:3329330,linen:16445670,magenta:16711935,maroon:8388608,mediumaquamarine:6737322,mediumblue:205,mediumorchid:12211667,mediumpurple:9662683,mediumseagreen:3978097,
mediumslateblue:8087790,mediumspringgreen:64154,mediumturquoise:4772300,mediumvioletred:13047173,midnightblue:1644912,mintcream:16121850,mistyrose:16770273,moccasin:16770229,
navajowhite:16768685,navy:128,oldlace:16643558,olive:8421376,olivedrab:7048739,orange:16753920,orangered:16729344,orchid:14315734,palegoldenrod:15657130,palegreen:10025880,
paleturquoise:11529966,palevioletred:14381203,papayawhip:16773077,peachpuff:16767673,peru:13468991,pink:16761035,plum:14524637,powderblue:11591910,purple:8388736,
rebeccapurple:6697881,red:16711680,rosybrown:12357519,royalblue:4286945,saddlebrown:9127187,salmon:16416882,sandybrown:16032864,seagreen:3050327,seashell:16774638,
sienna:10506797,silver:12632256,skyblue:8900331,slateblue:6970061,slategray:7372944,slategrey:7372944,snow:16775930,springgreen:65407,steelblue:4620980,tan:13808780,
teal:32896,thistle:14204888,tomato:16737095,turquoise:4251856,violet:15631086,wheat:16113331,white:16777215,whitesmoke:16119285,yellow:16776960,yellowgreen:10145074};
$e(ce,Ae,{copy(e){return Object.assign(new this.constructor,this,e)},displayable(){return this.rgb().displayable()},hex:pr,formatHex:pr,formatHex8:No,formatHsl:To,
formatRgb:gr,toString:gr});function pr(){return this.rgb().formatHex()}function No(){return this.rgb().formatHex8()}function To(){return Sr(this).formatHsl()}function gr(){
return this.rgb().formatRgb()}function Ae(e){var n,t;return e=(e+"").trim().toLowerCase(),(n=xo.exec(e))?(t=n[1].length,n=parseInt(n[1],16),t===6?_r(n):t===3?new q(
n>>8&15|n>>4&240,n>>4&15|n&240,(n&15)<<4|n&15,1):t===8?vn(n>>24&255,n>>16&255,n>>8&255,(n&255)/255):t===4?vn(n>>12&15|n>>8&240,n>>8&15|n>>4&240,n>>4&15|n&240,((n&
15)<<4|n&15)/255):null):(n=wo.exec(e))?new q(n[1],n[2],n[3],1):(n=vo.exec(e))?new q(n[1]*255/100,n[2]*255/100,n[3]*255/100,1):(n=Mo.exec(e))?vn(n[1],n[2],n[3],n[4]):
(n=ko.exec(e))?vn(n[1]*255/100,n[2]*255/100,n[3]*255/100,n[4]):(n=So.exec(e))?xr(n[1],n[2]/100,n[3]/100,1):(n=Ro.exec(e))?xr(n[1],n[2]/100,n[3]/100,n[4]):dr.hasOwnProperty(
e)?_r(dr[e]):e==="transparent"?new q(NaN,NaN,NaN,0):null}function _r(e){return new q(e>>16&255,e>>8&255,e&255,1)}function vn(e,n,t,r){return r<=0&&(e=n=t=NaN),new q(
e,n,t,r)}function ct(e){return e instanceof ce||(e=Ae(e)),e?(e=e.rgb(),new q(e.r,e.g,e.b,e.opacity)):new q}function je(e,n,t,r){return arguments.length===1?ct(e):
new q(e,n,t,r??1)}function q(e,n,t,r){this.r=+e,this.g=+n,this.b=+t,this.opacity=+r}$e(q,je,Be(ce,{brighter(e){return e=e==null?Ce:Math.pow(Ce,e),new q(this.r*e,
this.g*e,this.b*e,this.opacity)},darker(e){return e=e==null?ye:Math.pow(ye,e),new q(this.r*e,this.g*e,this.b*e,this.opacity)},rgb(){return this},clamp(){return new q(
ge(this.r),ge(this.g),ge(this.b),kn(this.opacity))},displayable(){return-.5<=this.r&&this.r<255.5&&-.5<=this.g&&this.g<255.5&&-.5<=this.b&&this.b<255.5&&0<=this.
opacity&&this.opacity<=1},hex:yr,formatHex:yr,formatHex8:Co,formatRgb:br,toString:br}));function yr(){return`#${pe(this.r)}${pe(this.g)}${pe(this.b)}`}function Co(){
return`#${pe(this.r)}${pe(this.g)}${pe(this.b)}${pe((isNaN(this.opacity)?1:this.opacity)*255)}`}function br(){let e=kn(this.opacity);return`${e===1?"rgb(":"rgba\
("}${ge(this.r)}, ${ge(this.g)}, ${ge(this.b)}${e===1?")":`, ${e})`}`}function kn(e){return isNaN(e)?1:Math.max(0,Math.min(1,e))}function ge(e){return Math.max(
0,Math.min(255,Math.round(e)||0))}function pe(e){return e=ge(e),(e<16?"0":"")+e.toString(16)}function xr(e,n,t,r){return r<=0?e=n=t=NaN:t<=0||t>=1?e=n=NaN:n<=0&&
(e=NaN),new Z(e,n,t,r)}function Sr(e){if(e instanceof Z)return new Z(e.h,e.s,e.l,e.opacity);if(e instanceof ce||(e=Ae(e)),!e)return new Z;if(e instanceof Z)return e;
e=e.rgb();var n=e.r/255,t=e.g/255,r=e.b/255,i=Math.min(n,t,r),o=Math.max(n,t,r),a=NaN,s=o-i,c=(o+i)/2;return s?(n===o?a=(t-r)/s+(t<r)*6:t===o?a=(r-n)/s+2:a=(n-t)/
s+4,s/=c<.5?o+i:2-o-i,a*=60):s=c>0&&c<1?0:a,new Z(a,s,c,e.opacity)}function Rn(e,n,t,r){return arguments.length===1?Sr(e):new Z(e,n,t,r??1)}function Z(e,n,t,r){
this.h=+e,this.s=+n,this.l=+t,this.opacity=+r}$e(Z,Rn,Be(ce,{brighter(e){return e=e==null?Ce:Math.pow(Ce,e),new Z(this.h,this.s,this.l*e,this.opacity)},darker(e){
return e=e==null?ye:Math.pow(ye,e),new Z(this.h,this.s,this.l*e,this.opacity)},rgb(){var e=this.h%360+(this.h<0)*360,n=isNaN(e)||isNaN(this.s)?0:this.s,t=this.l,
r=t+(t<.5?t:1-t)*n,i=2*t-r;return new q(ot(e>=240?e-240:e+120,i,r),ot(e,i,r),ot(e<120?e+240:e-120,i,r),this.opacity)},clamp(){return new Z(wr(this.h),Mn(this.s),
Mn(this.l),kn(this.opacity))},displayable(){return(0<=this.s&&this.s<=1||isNaN(this.s))&&0<=this.l&&this.l<=1&&0<=this.opacity&&this.opacity<=1},formatHsl(){let e=kn(
this.opacity);return`${e===1?"hsl(":"hsla("}${wr(this.h)}, ${Mn(this.s)*100}%, ${Mn(this.l)*100}%${e===1?")":`, ${e})`}`}}));function wr(e){return e=(e||0)%360,
e<0?e+360:e}function Mn(e){return Math.max(0,Math.min(1,e||0))}function ot(e,n,t){return(e<60?n+(t-n)*e/60:e<180?t:e<240?n+(t-n)*(240-e)/60:n)*255}var Rr=Math.PI/
180,Nr=180/Math.PI,Sn=18,Tr=.96422,Cr=1,$r=.82521,Ar=4/29,Te=6/29,Lr=3*Te*Te,$o=Te*Te*Te;function Er(e){if(e instanceof ne)return new ne(e.l,e.a,e.b,e.opacity);
if(e instanceof oe)return Pr(e);e instanceof q||(e=ct(e));var n=lt(e.r),t=lt(e.g),r=lt(e.b),i=at((.2225045*n+.7168786*t+.0606169*r)/Cr),o,a;return n===t&&t===r?
o=a=i:(o=at((.4360747*n+.3850649*t+.1430804*r)/Tr),a=at((.0139322*n+.0971045*t+.7141733*r)/$r)),new ne(116*i-16,500*(o-i),200*(i-a),e.opacity)}function Or(e,n,t,r){return arguments.length===1?Er(e):new ne(e,n,t,r??1)}function ne(e,n,t,r){this.l=+e,this.a=+n,this.b=+t,this.opacity=+r}$e(ne,Or,Be(ce,{brighter(e){
return new ne(this.l+Sn*(e??1),this.a,this.b,this.opacity)},darker(e){return new ne(this.l-Sn*(e??1),this.a,this.b,this.opacity)},rgb(){var e=(this.l+16)/116,n=isNaN(
this.a)?e:e+this.a/500,t=isNaN(this.b)?e:e-this.b/200;return n=Tr*st(n),e=Cr*st(e),t=$r*st(t),new q(ut(3.1338561*n-1.6168667*e-.4906146*t),ut(-.9787684*n+1.9161415*
e+.033454*t),ut(.0719453*n-.2289914*e+1.4052427*t),this.opacity)}}));function at(e){return e>$o?Math.pow(e,1/3):e/Lr+Ar}function st(e){return e>Te?e*e*e:Lr*(e-Ar)}
function ut(e){return 255*(e<=.0031308?12.92*e:1.055*Math.pow(e,1/2.4)-.055)}function lt(e){return(e/=255)<=.04045?e/12.92:Math.pow((e+.055)/1.055,2.4)}function Ao(e){
if(e instanceof oe)return new oe(e.h,e.c,e.l,e.opacity);if(e instanceof ne||(e=Er(e)),e.a===0&&e.b===0)return new oe(NaN,0<e.l&&e.l<100?0:NaN,e.l,e.opacity);var n=Math.
atan2(e.b,e.a)*Nr;return new oe(n<0?n+360:n,Math.sqrt(e.a*e.a+e.b*e.b),e.l,e.opacity)}function Nn(e,n,t,r){return arguments.length===1?Ao(e):new oe(e,n,t,r??1)}function oe(e,n,t,r){this.h=+e,this.c=+n,this.l=+t,this.opacity=+r}function Pr(e){if(isNaN(
e.h))return new ne(e.l,0,0,e.opacity);var n=e.h*Rr;return new ne(e.l,Math.cos(n)*e.c,Math.sin(n)*e.c,e.opacity)}$e(oe,Nn,Be(ce,{brighter(e){return new oe(this.h,
this.c,this.l+Sn*(e??1),this.opacity)},darker(e){return new oe(this.h,this.c,this.l-Sn*(e??1),this.opacity)},rgb(){return Pr(this).rgb()}}));var Ir=-.14861,ft=1.78277,
ht=-.29227,Tn=-.90649,Ue=1.97294,vr=Ue*Tn,Mr=Ue*ft,kr=ft*ht-Tn*Ir;function Lo(e){if(e instanceof _e)return new _e(e.h,e.s,e.l,e.opacity);e instanceof q||(e=ct(e));
var n=e.r/255,t=e.g/255,r=e.b/255,i=(kr*r+vr*n-Mr*t)/(kr+vr-Mr),o=r-i,a=(Ue*(t-i)-ht*o)/Tn,s=Math.sqrt(a*a+o*o)/(Ue*i*(1-i)),c=s?Math.atan2(a,o)*Nr-120:NaN;return new _e(
c<0?c+360:c,s,i,e.opacity)}function Cn(e,n,t,r){return arguments.length===1?Lo(e):new _e(e,n,t,r??1)}function _e(e,n,t,r){this.h=+e,this.s=+n,this.l=+t,this.opacity=
+r}$e(_e,Cn,Be(ce,{brighter(e){return e=e==null?Ce:Math.pow(Ce,e),new _e(this.h,this.s,this.l*e,this.opacity)},darker(e){return e=e==null?ye:Math.pow(ye,e),new _e(
this.h,this.s,this.l*e,this.opacity)},rgb(){var e=isNaN(this.h)?0:(this.h+120)*Rr,n=+this.l,t=isNaN(this.s)?0:this.s*n*(1-n),r=Math.cos(e),i=Math.sin(e);return new q(
255*(n+t*(Ir*r+ft*i)),255*(n+t*(ht*r+Tn*i)),255*(n+t*(Ue*r)),this.opacity)}}));function Hr(e,n,t,r,i){var o=e*e,a=o*e;return((1-3*e+3*o-a)*n+(4-6*o+3*a)*t+(1+3*e+3*o-3*a)*r+a*i)/6}function Eo(e){var n=e.length-1;return function(t){var r=t<=
0?t=0:t>=1?(t=1,n-1):Math.floor(t*n),i=e[r],o=e[r+1],a=r>0?e[r-1]:2*i-o,s=r<n-1?e[r+2]:2*o-i;return Hr((t-r/n)*n,a,i,o,s)}}function Oo(e){var n=e.length;return function(t){
var r=Math.floor(((t%=1)<0?++t:t)*n),i=e[(r+n-1)%n],o=e[r%n],a=e[(r+1)%n],s=e[(r+2)%n];return Hr((t-r/n)*n,i,o,a,s)}}var An=e=>()=>e;function zr(e,n){return function(t){
return e+t*n}}function Po(e,n,t){return e=Math.pow(e,t),n=Math.pow(n,t)-e,t=1/t,function(r){return Math.pow(e+r*n,t)}}function gt(e,n){var t=n-e;return t?zr(e,t>
180||t<-180?t-360*Math.round(t/360):t):An(isNaN(e)?n:e)}function Io(e){return(e=+e)==1?G:function(n,t){return t-n?Po(n,t,e):An(isNaN(n)?t:n)}}function G(e,n){var t=n-
e;return t?zr(e,t):An(isNaN(e)?n:e)}var Dr=(function e(n){var t=Io(n);function r(i,o){var a=t((i=je(i)).r,(o=je(o)).r),s=t(i.g,o.g),c=t(i.b,o.b),l=G(i.opacity,o.
opacity);return function(f){return i.r=a(f),i.g=s(f),i.b=c(f),i.opacity=l(f),i+""}}return r.gamma=e,r})(1);function Kr(e){return function(n){var t=n.length,r=new Array(
t),i=new Array(t),o=new Array(t),a,s;for(a=0;a<t;++a)s=je(n[a]),r[a]=s.r||0,i[a]=s.g||0,o[a]=s.b||0;return r=e(r),i=e(i),o=e(o),s.opacity=1,function(c){return s.
r=r(c),s.g=i(c),s.b=o(c),s+""}}}var Gs=Kr(Eo),Ys=Kr(Oo);function Do(e,n){n||(n=[]);var t=e?Math.min(n.length,e.length):0,r=n.slice(),i;return function(o){for(i=
0;i<t;++i)r[i]=e[i]*(1-o)+n[i]*o;return r}}function Fo(e){return ArrayBuffer.isView(e)&&!(e instanceof DataView)}function qo(e,n){var t=n?n.length:0,r=e?Math.min(t,e.length):0,i=new Array(r),o=new Array(t),a;for(a=0;a<r;++a)i[a]=Ln(e[a],n[a]);for(;a<t;++a)o[a]=n[a];return function(s){
for(a=0;a<r;++a)o[a]=i[a](s);return o}}function Ho(e,n){var t=new Date;return e=+e,n=+n,function(r){return t.setTime(e*(1-r)+n*r),t}}function J(e,n){return e=+e,
n=+n,function(t){return e*(1-t)+n*t}}function zo(e,n){var t={},r={},i;(e===null||typeof e!="object")&&(e={}),(n===null||typeof n!="object")&&(n={});for(i in n)i in
e?t[i]=Ln(e[i],n[i]):r[i]=n[i];return function(o){for(i in t)r[i]=t[i](o);return r}}var dt=/[-+]?(?:\d+\.?\d*|\.?\d+)(?:[eE][-+]?\d+)?/g,mt=new RegExp(dt.source,
"g");function Ko(e){return function(){return e}}function Wo(e){return function(n){return e(n)+""}}function Uo(e,n){var t=dt.lastIndex=mt.lastIndex=0,r,i,o,a=-1,
s=[],c=[];for(e=e+"",n=n+"";(r=dt.exec(e))&&(i=mt.exec(n));)(o=i.index)>t&&(o=n.slice(t,o),s[a]?s[a]+=o:s[++a]=o),(r=r[0])===(i=i[0])?s[a]?s[a]+=i:s[++a]=i:(s[++a]=
null,c.push({i:a,x:J(r,i)})),t=mt.lastIndex;return t<n.length&&(o=n.slice(t),s[a]?s[a]+=o:s[++a]=o),s.length<2?c[0]?Wo(c[0].x):Ko(n):(n=c.length,function(l){for(var f=0,
h;f<n;++f)s[(h=c[f]).i]=h.x(l);return s.join("")})}function Ln(e,n){var t=typeof n,r;return n==null||t==="boolean"?An(n):(t==="number"?J:t==="string"?(r=Ae(n))?
(n=r,Dr):Uo:n instanceof Ae?Dr:n instanceof Date?Ho:Fo(n)?Do:Array.isArray(n)?qo:typeof n.valueOf!="function"&&typeof n.toString!="function"||isNaN(n)?zo:J)(e,n)}function Wr(e,n){return e=+e,n=+n,function(t){return Math.round(e*(1-t)+n*t)}}var Fr=180/Math.PI,pt={translateX:0,translateY:0,rotate:0,skewX:0,scaleX:1,scaleY:1};
function Ur(e,n,t,r,i,o){var a,s,c;return(a=Math.sqrt(e*e+n*n))&&(e/=a,n/=a),(c=e*t+n*r)&&(t-=e*c,r-=n*c),(s=Math.sqrt(t*t+r*r))&&(t/=s,r/=s,c/=s),e*r<n*t&&(e=-e,
n=-n,c=-c,a=-a),{translateX:i,translateY:o,rotate:Math.atan2(n,e)*Fr,skewX:Math.atan(c)*Fr,scaleX:a,scaleY:s}}var $n;function Bo(e){let n=new(typeof DOMMatrix==
"function"?DOMMatrix:WebKitCSSMatrix)(e+"");return n.isIdentity?pt:Ur(n.a,n.b,n.c,n.d,n.e,n.f)}function jo(e){return e==null||($n||($n=document.createElementNS(
"http://www.w3.org/2000/svg","g")),$n.setAttribute("transform",e),!(e=$n.transform.baseVal.consolidate()))?pt:(e=e.matrix,Ur(e.a,e.b,e.c,e.d,e.e,e.f))}function Br(e,n,t,r){
function i(l){return l.length?l.pop()+" ":""}function o(l,f,h,m,d,g){if(l!==h||f!==m){var x=d.push("translate(",null,n,null,t);g.push({i:x-4,x:J(l,h)},{i:x-2,x:J(
f,m)})}else(h||m)&&d.push("translate("+h+n+m+t)}function a(l,f,h,m){l!==f?(l-f>180?f+=360:f-l>180&&(l+=360),m.push({i:h.push(i(h)+"rotate(",null,r)-2,x:J(l,f)})):
f&&h.push(i(h)+"rotate("+f+r)}function s(l,f,h,m){l!==f?m.push({i:h.push(i(h)+"skewX(",null,r)-2,x:J(l,f)}):f&&h.push(i(h)+"skewX("+f+r)}function c(l,f,h,m,d,g){
if(l!==h||f!==m){var x=d.push(i(d)+"scale(",null,",",null,")");g.push({i:x-4,x:J(l,h)},{i:x-2,x:J(f,m)})}else(h!==1||m!==1)&&d.push(i(d)+"scale("+h+","+m+")")}return function(l,f){
var h=[],m=[];return l=e(l),f=e(f),o(l.translateX,l.translateY,f.translateX,f.translateY,h,m),a(l.rotate,f.rotate,h,m),s(l.skewX,f.skewX,h,m),c(l.scaleX,l.scaleY,
f.scaleX,f.scaleY,h,m),l=f=null,function(d){for(var g=-1,x=m.length,b;++g<x;)h[(b=m[g]).i]=b.x(d);return h.join("")}}}var Qs=Br(Bo,"px, ","px)","deg)"),Zs=Br(jo,
", ",")",")"),Vo=1e-12;function qr(e){return((e=Math.exp(e))+1/e)/2}function Xo(e){return((e=Math.exp(e))-1/e)/2}function Go(e){return((e=Math.exp(2*e))-1)/(e+1)}
var Js=(function e(n,t,r){function i(o,a){var s=o[0],c=o[1],l=o[2],f=a[0],h=a[1],m=a[2],d=f-s,g=h-c,x=d*d+g*g,b,y;if(x<Vo)y=Math.log(m/l)/n,b=function(E){return[
s+E*d,c+E*g,l*Math.exp(n*E*y)]};else{var p=Math.sqrt(x),_=(m*m-l*l+r*x)/(2*l*t*p),w=(m*m-l*l-r*x)/(2*m*t*p),T=Math.log(Math.sqrt(_*_+1)-_),M=Math.log(Math.sqrt(
w*w+1)-w);y=(M-T)/n,b=function(E){var N=E*y,k=qr(T),O=l/(t*p)*(k*Go(n*N+T)-Xo(T));return[s+O*d,c+O*g,l*k/qr(n*N+T)]}}return b.duration=Math.abs(y)*1e3*n/Math.SQRT2,
b}return i.rho=function(o){var a=Math.max(.001,+o),s=a*a,c=s*s;return e(a,s,c)},i})(Math.SQRT2,2,4);function jr(e){return function(n,t){var r=e((n=Rn(n)).h,(t=Rn(
t)).h),i=G(n.s,t.s),o=G(n.l,t.l),a=G(n.opacity,t.opacity);return function(s){return n.h=r(s),n.s=i(s),n.l=o(s),n.opacity=a(s),n+""}}}var eu=jr(gt),nu=jr(G);function Vr(e){return function(n,t){var r=e((n=Nn(n)).h,(t=Nn(t)).h),i=G(n.c,t.c),o=G(n.l,t.l),a=G(n.opacity,t.opacity);return function(s){return n.h=r(s),n.c=i(
s),n.l=o(s),n.opacity=a(s),n+""}}}var tu=Vr(gt),ru=Vr(G);function Xr(e){return(function n(t){t=+t;function r(i,o){var a=e((i=Cn(i)).h,(o=Cn(o)).h),s=G(i.s,o.s),
c=G(i.l,o.l),l=G(i.opacity,o.opacity);return function(f){return i.h=a(f),i.s=s(f),i.l=c(Math.pow(f,t)),i.opacity=l(f),i+""}}return r.gamma=n,r})(1)}var iu=Xr(gt),
ou=Xr(G);function Yo(e){return Math.abs(e=Math.round(e))>=1e21?e.toLocaleString("en").replace(/,/g,""):e.toString(10)}function On(e,n){if(!isFinite(e)||e===0)return null;
var t=(e=n?e.toExponential(n-1):e.toExponential()).indexOf("e"),r=e.slice(0,t);return[r.length>1?r[0]+r.slice(2):r,+e.slice(t+1)]}function Le(e){return e=On(Math.
abs(e)),e?e[1]:NaN}function Qo(e,n){return function(t,r){for(var i=t.length,o=[],a=0,s=e[0],c=0;i>0&&s>0&&(c+s+1>r&&(s=Math.max(1,r-c)),o.push(t.substring(i-=s,
i+s)),!((c+=s+1)>r));)s=e[a=(a+1)%e.length];return o.reverse().join(n)}}function Zo(e){return function(n){return n.replace(/[0-9]/g,function(t){return e[+t]})}}
var Jo=/^(?:(.)?([<>=^]))?([+\-( ])?([$#])?(0)?(\d+)?(,)?(\.\d+)?(~)?([a-z%])?$/i;function Ee(e){if(!(n=Jo.exec(e)))throw new Error("invalid format: "+e);var n;
return new _t({fill:n[1],align:n[2],sign:n[3],symbol:n[4],zero:n[5],width:n[6],comma:n[7],precision:n[8]&&n[8].slice(1),trim:n[9],type:n[10]})}Ee.prototype=_t.prototype;
function _t(e){this.fill=e.fill===void 0?" ":e.fill+"",this.align=e.align===void 0?">":e.align+"",this.sign=e.sign===void 0?"-":e.sign+"",this.symbol=e.symbol===
void 0?"":e.symbol+"",this.zero=!!e.zero,this.width=e.width===void 0?void 0:+e.width,this.comma=!!e.comma,this.precision=e.precision===void 0?void 0:+e.precision,
this.trim=!!e.trim,this.type=e.type===void 0?"":e.type+""}_t.prototype.toString=function(){return this.fill+this.align+this.sign+this.symbol+(this.zero?"0":"")+
(this.width===void 0?"":Math.max(1,this.width|0))+(this.comma?",":"")+(this.precision===void 0?"":"."+Math.max(0,this.precision|0))+(this.trim?"~":"")+this.type};
function ea(e){e:for(var n=e.length,t=1,r=-1,i;t<n;++t)switch(e[t]){case".":r=i=t;break;case"0":r===0&&(r=t),i=t;break;default:if(!+e[t])break e;r>0&&(r=0);break}
return r>0?e.slice(0,r)+e.slice(i+1):e}var Pn;function na(e,n){var t=On(e,n);if(!t)return Pn=void 0,e.toPrecision(n);var r=t[0],i=t[1],o=i-(Pn=Math.max(-8,Math.
min(8,Math.floor(i/3)))*3)+1,a=r.length;return o===a?r:o>a?r+new Array(o-a+1).join("0"):o>0?r.slice(0,o)+"."+r.slice(o):"0."+new Array(1-o).join("0")+On(e,Math.
max(0,n+o-1))[0]}function Gr(e,n){var t=On(e,n);if(!t)return e+"";var r=t[0],i=t[1];return i<0?"0."+new Array(-i).join("0")+r:r.length>i+1?r.slice(0,i+1)+"."+r.
slice(i+1):r+new Array(i-r.length+2).join("0")}var Yr={"%":(e,n)=>(e*100).toFixed(n),b:e=>Math.round(e).toString(2),c:e=>e+"",d:Yo,e:(e,n)=>e.toExponential(n),f:(e,n)=>e.
toFixed(n),g:(e,n)=>e.toPrecision(n),o:e=>Math.round(e).toString(8),p:(e,n)=>Gr(e*100,n),r:Gr,s:na,X:e=>Math.round(e).toString(16).toUpperCase(),x:e=>Math.round(
e).toString(16)};function Qr(e){return e}var Zr=Array.prototype.map,Jr=["y","z","a","f","p","n","\xB5","m","","k","M","G","T","P","E","Z","Y"];function ta(e){var n=e.
grouping===void 0||e.thousands===void 0?Qr:Qo(Zr.call(e.grouping,Number),e.thousands+""),t=e.currency===void 0?"":e.currency[0]+"",r=e.currency===void 0?"":e.currency[1]+
"",i=e.decimal===void 0?".":e.decimal+"",o=e.numerals===void 0?Qr:Zo(Zr.call(e.numerals,String)),a=e.percent===void 0?"%":e.percent+"",s=e.minus===void 0?"\u2212":
e.minus+"",c=e.nan===void 0?"NaN":e.nan+"";function l(h,m){h=Ee(h);var d=h.fill,g=h.align,x=h.sign,b=h.symbol,y=h.zero,p=h.width,_=h.comma,w=h.precision,T=h.trim,
M=h.type;M==="n"?(_=!0,M="g"):Yr[M]||(w===void 0&&(w=12),T=!0,M="g"),(y||d==="0"&&g==="=")&&(y=!0,d="0",g="=");var E=(m&&m.prefix!==void 0?m.prefix:"")+(b==="$"?
t:b==="#"&&/[boxX]/.test(M)?"0"+M.toLowerCase():""),N=(b==="$"?r:/[%p]/.test(M)?a:"")+(m&&m.suffix!==void 0?m.suffix:""),k=Yr[M],O=/[defgprs%]/.test(M);w=w===void 0?
6:/[gprs]/.test(M)?Math.max(1,Math.min(21,w)):Math.max(0,Math.min(20,w));function P(R){var I=E,K=N,xe,Ct,Ye;if(M==="c")K=k(R)+K,R="";else{R=+R;var Qe=R<0||1/R<0;
if(R=isNaN(R)?c:k(Math.abs(R),w),T&&(R=ea(R)),Qe&&+R==0&&x!=="+"&&(Qe=!1),I=(Qe?x==="("?x:s:x==="-"||x==="("?"":x)+I,K=(M==="s"&&!isNaN(R)&&Pn!==void 0?Jr[8+Pn/
3]:"")+K+(Qe&&x==="("?")":""),O){for(xe=-1,Ct=R.length;++xe<Ct;)if(Ye=R.charCodeAt(xe),48>Ye||Ye>57){K=(Ye===46?i+R.slice(xe+1):R.slice(xe))+K,R=R.slice(0,xe);break}}}
_&&!y&&(R=n(R,1/0));var Ze=I.length+R.length+K.length,te=Ze<p?new Array(p-Ze+1).join(d):"";switch(_&&y&&(R=n(te+R,te.length?p-K.length:1/0),te=""),g){case"<":R=
I+R+K+te;break;case"=":R=I+te+R+K;break;case"^":R=te.slice(0,Ze=te.length>>1)+I+R+K+te.slice(Ze);break;default:R=te+I+R+K;break}return o(R)}return P.toString=function(){
return h+""},P}function f(h,m){var d=Math.max(-8,Math.min(8,Math.floor(Le(m)/3)))*3,g=Math.pow(10,-d),x=l((h=Ee(h),h.type="f",h),{suffix:Jr[8+d/3]});return function(b){
return x(g*b)}}return{format:l,formatPrefix:f}}var En,In,yt;ra({thousands:",",grouping:[3],currency:["$",""]});function ra(e){return En=ta(e),In=En.format,yt=En.
formatPrefix,En}function ei(e){return Math.max(0,-Le(Math.abs(e)))}function ni(e,n){return Math.max(0,Math.max(-8,Math.min(8,Math.floor(Le(n)/3)))*3-Le(Math.abs(
e)))}function ti(e,n){return e=Math.abs(e),n=Math.abs(n)-e,Math.max(0,Le(n)-Le(e))+1}function si(e,n){switch(arguments.length){case 0:break;case 1:this.range(e);break;default:this.range(n).domain(e);break}return this}function ia(e){return function(){return e}}function oa(e){return+e}var ri=[0,1];function Oe(e){return e}function bt(e,n){return(n-=e=+e)?function(t){return(t-e)/
n}:ia(isNaN(n)?NaN:.5)}function aa(e,n){var t;return e>n&&(t=e,e=n,n=t),function(r){return Math.max(e,Math.min(n,r))}}function sa(e,n,t){var r=e[0],i=e[1],o=n[0],
a=n[1];return i<r?(r=bt(i,r),o=t(a,o)):(r=bt(r,i),o=t(o,a)),function(s){return o(r(s))}}function ua(e,n,t){var r=Math.min(e.length,n.length)-1,i=new Array(r),o=new Array(
r),a=-1;for(e[r]<e[0]&&(e=e.slice().reverse(),n=n.slice().reverse());++a<r;)i[a]=bt(e[a],e[a+1]),o[a]=t(n[a],n[a+1]);return function(s){var c=cr(e,s,1,r)-1;return o[c](
i[c](s))}}function ui(e,n){return n.domain(e.domain()).range(e.range()).interpolate(e.interpolate()).clamp(e.clamp()).unknown(e.unknown())}function li(){var e=ri,
n=ri,t=Ln,r,i,o,a=Oe,s,c,l;function f(){var m=Math.min(e.length,n.length);return a!==Oe&&(a=aa(e[0],e[m-1])),s=m>2?ua:sa,c=l=null,h}function h(m){return m==null||
isNaN(m=+m)?o:(c||(c=s(e.map(r),n,t)))(r(a(m)))}return h.invert=function(m){return a(i((l||(l=s(n,e.map(r),J)))(m)))},h.domain=function(m){return arguments.length?
(e=Array.from(m,oa),f()):e.slice()},h.range=function(m){return arguments.length?(n=Array.from(m),f()):n.slice()},h.rangeRound=function(m){return n=Array.from(m),
t=Wr,f()},h.clamp=function(m){return arguments.length?(a=m?!0:Oe,f()):a!==Oe},h.interpolate=function(m){return arguments.length?(t=m,f()):t},h.unknown=function(m){
return arguments.length?(o=m,h):o},function(m,d){return r=m,i=d,f()}}function la(){return li()(Oe,Oe)}function ca(e,n,t,r){var i=mr(e,n,t),o;switch(r=Ee(r??",f"),
r.type){case"s":{var a=Math.max(Math.abs(e),Math.abs(n));return r.precision==null&&!isNaN(o=ni(i,a))&&(r.precision=o),yt(r,a)}case"":case"e":case"g":case"p":case"\
r":{r.precision==null&&!isNaN(o=ti(i,Math.max(Math.abs(e),Math.abs(n))))&&(r.precision=o-(r.type==="e"));break}case"f":case"%":{r.precision==null&&!isNaN(o=ei(i))&&
(r.precision=o-(r.type==="%")*2);break}}return In(r)}function fa(e){var n=e.domain;return e.ticks=function(t){var r=n();return wn(r[0],r[r.length-1],t??10)},e.tickFormat=
function(t,r){var i=n();return ca(i[0],i[i.length-1],t??10,r)},e.nice=function(t){t==null&&(t=10);var r=n(),i=0,o=r.length-1,a=r[i],s=r[o],c,l,f=10;for(s<a&&(l=
a,a=s,s=l,l=i,i=o,o=l);f-- >0;){if(l=xn(a,s,t),l===c)return r[i]=a,r[o]=s,n(r);if(l>0)a=Math.floor(a/l)*l,s=Math.ceil(s/l)*l;else if(l<0)a=Math.ceil(a*l)/l,s=Math.
floor(s*l)/l;else break;c=l}return e},e}function Pe(){var e=la();return e.copy=function(){return ui(e,Pe())},si.apply(e,arguments),fa(e)}function ha(e,n){e=e.slice();var t=0,r=e.length-1,i=e[t],o=e[r],a;return o<i&&(a=t,t=r,r=a,a=i,i=o,o=a),e[t]=n.floor(i),e[r]=n.ceil(o),e}function ii(e){return Math.
log(e)}function oi(e){return Math.exp(e)}function ma(e){return-Math.log(-e)}function da(e){return-Math.exp(-e)}function pa(e){return isFinite(e)?+("1e"+e):e<0?0:
e}function ga(e){return e===10?pa:e===Math.E?Math.exp:n=>Math.pow(e,n)}function _a(e){return e===Math.E?Math.log:e===10&&Math.log10||e===2&&Math.log2||(e=Math.log(
e),n=>Math.log(n)/e)}function ai(e){return(n,t)=>-e(-n,t)}function ya(e){let n=e(ii,oi),t=n.domain,r=10,i,o;function a(){return i=_a(r),o=ga(r),t()[0]<0?(i=ai(i),
o=ai(o),e(ma,da)):e(ii,oi),n}return n.base=function(s){return arguments.length?(r=+s,a()):r},n.domain=function(s){return arguments.length?(t(s),a()):t()},n.ticks=
s=>{let c=t(),l=c[0],f=c[c.length-1],h=f<l;h&&([l,f]=[f,l]);let m=i(l),d=i(f),g,x,b=s==null?10:+s,y=[];if(!(r%1)&&d-m<b){if(m=Math.floor(m),d=Math.ceil(d),l>0){
for(;m<=d;++m)for(g=1;g<r;++g)if(x=m<0?g/o(-m):g*o(m),!(x<l)){if(x>f)break;y.push(x)}}else for(;m<=d;++m)for(g=r-1;g>=1;--g)if(x=m>0?g/o(-m):g*o(m),!(x<l)){if(x>
f)break;y.push(x)}y.length*2<b&&(y=wn(l,f,b))}else y=wn(m,d,Math.min(d-m,b)).map(o);return h?y.reverse():y},n.tickFormat=(s,c)=>{if(s==null&&(s=10),c==null&&(c=
r===10?"s":","),typeof c!="function"&&(!(r%1)&&(c=Ee(c)).precision==null&&(c.trim=!0),c=In(c)),s===1/0)return c;let l=Math.max(1,r*s/n.ticks().length);return f=>{
let h=f/o(Math.round(i(f)));return h*r<r-.5&&(h*=r),h<=l?c(f):""}},n.nice=()=>t(ha(t(),{floor:s=>o(Math.floor(i(s))),ceil:s=>o(Math.ceil(i(s)))})),n}function Dn(){
let e=ya(li()).domain([1,10]);return e.copy=()=>ui(e,Dn()).base(e.base()),si.apply(e,arguments),e}function ci({curve:{resource:e,current:n,points:t}}){let[r,i,o,a]=[40,330,15,125],s=t[t.length-1][0],c=Pe([0,s],[r,i]),l=Pe([0,100],[a,o]),f=t.find(([h])=>h===n)?.[1]??
0;return u("svg",{viewBox:"0 0 340 160",role:"img","aria-label":`Occupancy against ${e}`,children:[[0,50,100].map(h=>u(S,{children:[u("path",{class:"axis",d:`M${r}\
 ${l(h)}H${i}`}),u("text",{x:r-5,y:l(h)+4,"text-anchor":"end",children:[h,"%"]})]})),u("polyline",{class:"line",points:t.map(([h,m])=>`${c(h)},${l(m)}`).join(" ")}),
u("circle",{class:"point",cx:c(n),cy:l(f),r:5}),u("text",{x:r,y:a+15,children:"0"}),u("text",{x:i,y:a+15,"text-anchor":"end",children:L(s)}),u("text",{class:"st\
rong",x:(r+i)/2,y:a+29,"text-anchor":"middle",children:[e,": now ",L(n)]})]})}function Ie(e){return`hsl(${(220+137*e)%360} 55% 30%)`}function fi([e,n]){let t=Math.ceil(Math.log10(e)),r=Math.ceil(Math.log10(n/e)/7);return Array.from({length:Math.floor((Math.log10(n)-t)/r)+1},(i,o)=>10**(t+o*r))}
function hi({name:e,width:n,height:t,peaks:r,bandwidths:i,points:o,children:a}){let[s,c,l,f]=[84,n-12,16,t-38],h=Math.max(...r.map(({value:_})=>_)),m=Math.max(...i.
map(({value:_})=>_)),d=i.flatMap(_=>r.map(w=>w.value/_.value)),g=[...d,...o.map(([_])=>_)],x=Math.min(h/100,...o.map(([,_])=>_/2)),b=Dn([Math.min(...g.map(_=>_/
4),Math.min(...d)/40),6*Math.max(...g)],[s,c]),y=Dn([x,1.5*h],[f,l]),p=180/Math.PI*Math.atan2(y(10)-y(1),b(10)-b(1));return u("svg",{viewBox:`0 0 ${n} ${t}`,role:"\
group","aria-label":e,children:[fi(b.domain()).map(_=>u(S,{children:[u("path",{class:"axis",d:`M${b(_)} ${l}V${f}`}),u("text",{x:b(_),y:f+15,"text-anchor":"midd\
le",children:re(_,"")})]})),fi(y.domain()).map(_=>u(S,{children:[u("path",{class:"axis",d:`M${s} ${y(_)}H${c}`}),u("text",{x:s-5,y:y(_)+4,"text-anchor":"end",children:re(
_,"FLOP/s")})]})),u("text",{x:(s+c)/2,y:t-6,"text-anchor":"middle",children:"FLOP for each byte"}),i.map(({name:_,value:w,isMeasured:T})=>{let M=Math.max(b.domain()[0],
x/w);return u(S,{children:[u("path",{class:T?"line measured":"line",d:`M${b(M)} ${y(M*w)}L${b(h/w)} ${y(h)}`}),!T&&u("text",{class:"roof",transform:`translate(${b(
M)} ${y(M*w)}) rotate(${p})`,x:14,y:-5,children:[_," ",re(w,"B/s")]})]})}),a({x:b,y,left:s,bottom:f}),r.map(({name:_,value:w,isMeasured:T})=>u(S,{children:[u("p\
ath",{class:T?"line measured":"line",d:`M${b(w/m)} ${y(w)}H${c}`}),u("text",{class:"roof",x:c,y:y(w)+(T?13:-5),"text-anchor":"end",children:[_," ",re(w,"FLOP/s")]})]}))]})}
function mi({roofline:{name:e,rate:n,peak:t,calibrated:r,levels:i}}){let o=[{name:`${e} peak`,value:t}];r>0&&o.push({name:"calibrated (dashed)",value:r,isMeasured:!0});
let a=i.flatMap(s=>[{name:s.name,value:s.bandwidth},...s.calibrated>0?[{name:s.name,value:s.calibrated,isMeasured:!0}]:[]]);return u(hi,{name:`${e} roofline`,width:460,
height:260,peaks:o,bandwidths:a,points:i.map(({intensity:s})=>[s,n]),children:({x:s,y:c,bottom:l})=>i.map(({name:f,intensity:h},m)=>u(S,{children:[u("circle",{class:"\
point",cx:s(h),cy:c(n),r:5}),u("text",{class:"strong",x:s(h),y:c(n)+(c(n)>l-50?-10-12*m:18+12*m),"text-anchor":"middle",children:["at ",f]})]}))})}function di({
roofline:{bandwidth:e,peaks:n,points:t}}){let i=Math.max(...Object.values(n))/1e4,o=t.slice(0,1e3),a=o.filter(([,,c])=>c>=i),s=[o.length>a.length&&`${L(o.length-
a.length)} that do next to no arithmetic lie on the bottom edge, as far right of the roof as their bandwidth is below it.`,v.kinds.length>t.length&&`${L(v.kinds.
length-t.length)} have no counters, and so no place.`,t.length>o.length&&`Only the largest ${L(1e3)} are drawn.`];return u(S,{children:[u(hi,{name:"Roofline of \
all kernels",width:900,height:380,bandwidths:[{name:"DRAM",value:e}],peaks:Object.entries(n).map(([c,l])=>({name:c,value:l})),points:[...a.map(([,,c,l])=>[c/l,c]),
[i/e,i]],children:({x:c,y:l})=>o.map(([f,h,m,d])=>{let{name:g,share:x,ns:b}=v.kinds[f],y=Math.max(m,i),p=`${g}: ${j(b)}, ${re(m,"FLOP/s")} ${h}, ${re(d,"B/s")}`;
return u("a",{href:C.kernel(f),"aria-label":p,children:u("circle",{class:"kind",cx:Math.min(c(y/d),888),cy:l(y),r:3+26*Math.sqrt(x),fill:Ie(f),children:u("title",
{children:p})})})})}),u("p",{class:"soft",children:["Each circle is a kind of launch, sized by its time. ",s.filter(Boolean).join(" ")]})]})}var xt=([,,,,e])=>e,pi=([,,,,,,e])=>e,ba=[{head:"Samples",value:([,,,e])=>e,isShare:!0},{head:"Blame",value:xt,isShare:!0},{head:"Executed",value:pi},{head:"Thr\
eads",value:e=>e[7],text:e=>(e[7]/pi(e)).toFixed(1)},{head:"Global sectors",value:e=>e[8],ideal:e=>e[9]},{head:"Local sectors",value:e=>e[10]},{head:"Shared wav\
efronts",value:e=>e[11],ideal:e=>e[12]}];function xa({column:e,row:n}){let t=e.value(n);if(t===0)return u("td",{class:"number"});if(e.isShare)return u("td",{class:"\
number",style:{background:`rgb(var(--heat) / ${Math.min(.45,t)})`},children:U(t)});let r=e.ideal?.(n)??0;return u("td",{class:"number",children:[e.text?.(n)??L(
t),r>0&&u("div",{class:t>=1.5*r?"WRN":"soft",children:["ideal ",L(r)]})]})}function gi({title:e,kind:n,rows:t,isMarked:r,target:i}){let o=Q(null);H(()=>{let l=o.
current?.querySelector(".target");l&&o.current&&(o.current.scrollTop=l.offsetTop-o.current.clientHeight/3),yn(l)},[i,t.length]);let a=ba.filter(l=>t.some(f=>l.value(
f)>0)),s=t.some(([l])=>l!==""),c=t.some(([,l])=>l!==null);return u("div",{class:"scroll code",ref:o,tabIndex:0,role:"group","aria-label":e,children:u("table",{children:[
u("thead",{children:u("tr",{children:[c&&u("th",{children:"Address"}),s&&u("th",{children:"Line"}),u("th",{class:"text",children:e}),a.map(({head:l})=>u("th",{class:"\
number",children:l}))]})}),u("tbody",{children:t.map(l=>{let[f,h,m,,,d]=l;return u("tr",{class:`${r(l)?"chosen":""} ${l===i?"target":""}`,children:[h!==null&&u(
"td",{children:u("a",{href:C.instruction(n,h),children:mn(h)})}),s&&u("td",{class:"place",children:h===null?u("a",{href:C.sourceLine(n,f),children:f}):f}),u("td",
{class:"text",children:[m,l===i&&d&&u("div",{class:"soft",children:["Warps here were ",d]})]}),a.map(g=>u(xa,{column:g,row:l}))]})})})]})})}function _i(e){return e.
reduce((n,t)=>!n||xt(t)>xt(n)?t:n,void 0)}function yi({kind:e,code:n,route:t,suspects:r}){let[o,a]=W(!1),s=ke(t,t.part!==""),c=([,y])=>y!==null&&r.includes(y),l=n.
instructions.filter(([y])=>t.part!=="line"||y===t.value),f=t.part==="at"?n.instructions.find(([,y])=>y===Number(t.value)):l.find(([,y])=>y===Number(t.settings.at??
r[0]))??l.find(c)??_i(l),h=t.part==="line"?t.value:f?.[0]??_i(n.lines)?.[0]??"",m=n.lines.find(([y])=>y===h),d=y=>y===f||h!==""&&y[0]===h,g=f?n.instructions.indexOf(
f):0,x=Math.max(0,g-600/2),b=o?n.instructions:n.instructions.slice(x,x+600);return u("section",{"aria-label":"Source and SASS",ref:s,tabIndex:-1,children:[u("h2",
{children:"Source and SASS"}),u(V,{texts:n.caveats}),t.part!==""&&!m&&!f&&u("p",{class:"WRN",role:"alert",children:"This page does not have that place in the co\
de."}),n.lines.length>0&&u(gi,{title:"Source",kind:e,rows:n.lines,isMarked:d,target:m}),b.length>0&&u(gi,{title:"SASS",kind:e,rows:b,isMarked:d,target:f}),b.length<
n.instructions.length&&u("button",{type:"button",onClick:()=>a(!0),children:["Show all ",L(n.instructions.length)," instructions"]})]})}var Fn=100,wi=[["Kernel","name"],["Share","share"],["Time","ns"],["Count","count"],["Verdict","verdict"]];function bi(e){return e!=="name"&&e!=="verdict"}var wt;
function wa(){if(wt)return wt;let e=v.kinds.map(({name:n,signature:t,shape:r,work:i,verdict:o,rules:a},s)=>[n,t,r,i,o,...a,...hn(s)?.findings.map(({message:c})=>c)??
[]]);for(let{place:n,kinds:t}of v.lines)for(let[r]of t)e[r].push(n);return wt=e.map(n=>n.join(" ").toLowerCase())}function va(e,n,t){let r=e.toLowerCase().split(
/\s+/).filter(Boolean),i=[...v.kinds.keys()].filter(s=>r.every(c=>wa()[s].includes(c))),o=s=>n==="share"?-s:v.kinds[s][n],a=(s,c)=>+(o(s)>o(c))-+(o(s)<o(c));return i.
sort((s,c)=>t?a(c,s):a(s,c))}function xi({settings:e}){return[wi.find(([,t])=>t===e.sort)?.[1]??"share",e.order!=="ascending"]}function Ma({number:e,isChosen:n}){
let t=v.kinds[e];return u("tr",{class:n?"chosen":"",onClick:i=>{i.target.closest("a")||ue(C.kernel(e))},children:[u("td",{class:"words",children:[u("b",{children:u(
Me,{kind:e})}),u("div",{class:"soft",children:[[t.name.includes(t.work)?"":t.work,t.shape].filter(Boolean).join(" \xB7 "),t.line>=0&&u(S,{children:[" \xB7 ",u(X,
{line:t.line})]})]})]}),u("td",{class:"number",children:[U(t.share),u(de,{share:t.share})]}),u("td",{class:"number",children:j(t.ns)}),u("td",{class:"number",children:L(
t.count)}),u("td",{class:"words",children:[t.rules.length>0&&u(ve,{rule:t.rules[0]})," ",t.verdict]})]})}function vi({chosen:e,route:n}){let[t,r]=W(n.settings.search??
""),[[i,o],a]=W(xi(n));H(()=>{n.scrolled===null&&!["search","sort","order"].some(N=>N in n.settings)||(r(n.settings.search??""),a(xi(n)))},[n]),we(n,{search:t,sort:i===
"share"?"":i,order:o?"":"ascending"});let s=B(()=>va(t,i,o),[t,i,o]),c=()=>Math.max(0,Math.floor(s.indexOf(e)/Fn)),[l,f]=W(c),h=Q(null),m=Q(null),d=Q(-1),g=Q(!1);
H(()=>{g.current=!1},[n]);let x=N=>{f(N),m.current?.scrollTo(0,0)};H(()=>{if(d.current!==e){if(l!==c())return f(c());d.current=e,yn(m.current?.querySelector(".c\
hosen"))}});let b=N=>{g.current=!1,ue(C.kernel(N))};fn(()=>{let N=k=>{if(k.target===h.current||k.ctrlKey||k.metaKey||k.altKey)return;k.key==="/"&&(k.preventDefault(),
h.current?.focus());let O=g.current?-1:s.indexOf(Number(/^#kernel-(\d+)/.exec(location.hash)?.[1]??e)),P={j:O+1,k:O-1}[k.key]??-1;P>=0&&P<s.length&&b(s[P])};return addEventListener(
"keydown",N),()=>removeEventListener("keydown",N)},[s,e]);let y=()=>{g.current=!0,x(0)},p=N=>{r(N),y()},_=N=>{N.key!=="Enter"&&N.key!=="Escape"||(N.key==="Escap\
e"?p(""):s.length>0&&b(s[0]),m.current?.focus({preventScroll:!0}))},w=N=>{a([N,N===i?!o:bi(N)]),y()},T=l*Fn,M=s.slice(T,T+Fn),E=s.length>Fn;return u(A,{title:"K\
ernels",children:[u("div",{class:"tools",children:[u("input",{ref:h,type:"search",placeholder:"Search names, lines and findings","aria-label":"Search",value:t,onInput:N=>p(
N.currentTarget.value),onKeyDown:_}),u("span",{class:"soft",role:"status",children:[E&&`${L(T+1)} to ${L(T+M.length)} of `,L(s.length),t&&` of ${L(v.kinds.length)}`,
" kinds of launch."]}),E&&u("button",{type:"button",disabled:l===0,onClick:()=>x(l-1),children:"Earlier"}),E&&u("button",{type:"button",disabled:T+M.length===s.
length,onClick:()=>x(l+1),children:"Later"}),u("span",{class:"soft",children:"Keys: / searches, j and k move."})]}),u("div",{class:"scroll kernels",ref:m,tabIndex:0,
role:"group","aria-label":"Kinds of launch",children:u("table",{children:[u("thead",{children:u("tr",{children:wi.map(([N,k])=>u("th",{class:bi(k)?"number":"wor\
ds","aria-sort":k!==i?"none":o?"descending":"ascending",children:u("button",{type:"button",onClick:()=>w(k),children:N})}))})}),u("tbody",{children:M.map(N=>u(Ma,
{number:N,isChosen:N===e},N))})]})})]})}function ka({kind:e,finding:n}){let{rule:t,tag:r,gain:i,places:o,offset:a}=n;return u("div",{class:"finding",children:[u("div",{class:`gain ${r}`,children:i!==null&&
u(S,{children:[Math.round(100*i),"%",u("small",{children:n.isLocal?"est. local gain":"est. time saved"})]})}),u("div",{children:[u("div",{class:"tools",children:[
u("span",{class:`tag ${r}`,children:t}),o.map(s=>u("a",{class:"code",href:C.sourceLine(e,s,a),children:s})),a!==null&&u("a",{class:"code",href:C.instruction(e,a),
children:mn(a)})]}),u("p",{children:n.message})]})]})}function Sa({detail:e}){let{units:n,sampledStalls:t,countedStalls:r,memory:i,rooflines:o}=e;return u("div",
{class:"cards",children:[n.length>0&&u(A,{title:"Throughput, as a share of peak",children:u(gn,{shares:n})}),t.length>0&&u(A,{title:"Warp time, from PC samples",
children:u(gn,{shares:t})}),r.length>0&&u(A,{title:"Warp time, from counters",children:[u(gn,{shares:r}),t.length>0&&u("p",{class:"soft",children:"Samples and c\
ounters come from different runs of the kernel, and only samples show what a wait was for."})]}),i&&u(A,{title:"Memory",children:u(sr,{figures:i})}),o.map(a=>u(
A,{title:`${a.name} roofline: ${re(a.rate,"FLOP/s")}`,children:u(mi,{roofline:a})}))]})}function Mi({number:e,detail:n}){let t=v.kinds[e];return u("section",{"a\
ria-label":"The kernel",id:"detail",children:[u("h2",{class:"name",children:t.name}),u("p",{class:"soft",children:[[t.shape,t.work,`${j(t.ns)} in all (${U(t.share)}\
)`,`count: ${L(t.count)}`].filter(Boolean).join(" \xB7 "),n&&` \xB7 the figures are of launch ${n.launch}`]}),u("div",{class:"tools",children:[t.line>=0&&u("spa\
n",{children:["Called from ",u(X,{line:t.line})]}),v.timeline&&u("a",{href:C.timeline("kernel",e),children:"Its launches on the timeline"})]}),u("p",{class:"ver\
dict",children:t.verdict}),n&&n.floor.length>0&&u("p",{children:n.floor.join(" ")}),!n&&u("p",{class:"soft",children:"To keep this file small, only the larger k\
ernels have details. For this one, write the page again with -k and its name."}),n?.missing&&u("p",{class:"WRN",children:["Counters are missing: ",n.missing,"."]}),
u(V,{texts:n?.remarks??[]}),n?.findings.map(r=>u(ka,{kind:e,finding:r}))]})}function Ra({number:e,route:n}){let t=B(()=>hn(e),[e]);if(!t)return u(Mi,{number:e,detail:null});
let r=t.findings.flatMap(({offset:i})=>i??[]);return u(S,{children:[u(Mi,{number:e,detail:t}),u(yi,{kind:e,code:t.code,route:n,suspects:r},e),u(Sa,{detail:t}),t.
occupancy.length>0&&u(A,{title:"Theoretical occupancy",children:u("div",{class:"curves",children:t.occupancy.map(i=>u(ci,{curve:i}))})}),u(A,{title:"All metrics",
children:[u("p",{class:"soft code",children:v.kinds[e].signature}),t.tables.map(({title:i,rows:o})=>u("details",{children:[u("summary",{children:i}),u(F,{heads:[
"Metric","#Value","Unit"],rows:o})]}))]})]})}function ki({route:e}){let n=e.page==="kernel"?e.number??0:0,t=v.kinds.length;return t===0?u("section",{children:u(
"p",{children:"This report has no launches."})}):u(S,{children:[u(vi,{chosen:n,route:e}),n<t?u(Ra,{number:n,route:e}):u(le,{thing:"kernel",number:n,total:t})]})}function Na(e){var n=0,t=e.children,r=t&&t.length;if(!r)n=1;else for(;--r>=0;)n+=t[r].value;e.value=n}function Ta(){return this.eachAfter(Na)}function Ca(e,n){let t=-1;
for(let r of this)e.call(n,r,++t,this);return this}function $a(e,n){for(var t=this,r=[t],i,o,a=-1;t=r.pop();)if(e.call(n,t,++a,this),i=t.children)for(o=i.length-
1;o>=0;--o)r.push(i[o]);return this}function Aa(e,n){for(var t=this,r=[t],i=[],o,a,s,c=-1;t=r.pop();)if(i.push(t),o=t.children)for(a=0,s=o.length;a<s;++a)r.push(
o[a]);for(;t=i.pop();)e.call(n,t,++c,this);return this}function La(e,n){let t=-1;for(let r of this)if(e.call(n,r,++t,this))return r}function Ea(e){return this.eachAfter(
function(n){for(var t=+e(n.data)||0,r=n.children,i=r&&r.length;--i>=0;)t+=r[i].value;n.value=t})}function Oa(e){return this.eachBefore(function(n){n.children&&n.
children.sort(e)})}function Pa(e){for(var n=this,t=Ia(n,e),r=[n];n!==t;)n=n.parent,r.push(n);for(var i=r.length;e!==t;)r.splice(i,0,e),e=e.parent;return r}function Ia(e,n){
if(e===n)return e;var t=e.ancestors(),r=n.ancestors(),i=null;for(e=t.pop(),n=r.pop();e===n;)i=e,e=t.pop(),n=r.pop();return i}function Da(){for(var e=this,n=[e];e=
e.parent;)n.push(e);return n}function Fa(){return Array.from(this)}function qa(){var e=[];return this.eachBefore(function(n){n.children||e.push(n)}),e}function Ha(){
var e=this,n=[];return e.each(function(t){t!==e&&n.push({source:t.parent,target:t})}),n}function*za(){var e=this,n,t=[e],r,i,o;do for(n=t.reverse(),t=[];e=n.pop();)
if(yield e,r=e.children)for(i=0,o=r.length;i<o;++i)t.push(r[i]);while(t.length)}function qn(e,n){e instanceof Map?(e=[void 0,e],n===void 0&&(n=Ua)):n===void 0&&
(n=Wa);for(var t=new Ve(e),r,i=[t],o,a,s,c;r=i.pop();)if((a=n(r.data))&&(c=(a=Array.from(a)).length))for(r.children=a,s=c-1;s>=0;--s)i.push(o=a[s]=new Ve(a[s])),
o.parent=r,o.depth=r.depth+1;return t.eachBefore(ja)}function Ka(){return qn(this).eachBefore(Ba)}function Wa(e){return e.children}function Ua(e){return Array.isArray(
e)?e[1]:null}function Ba(e){e.data.value!==void 0&&(e.value=e.data.value),e.data=e.data.data}function ja(e){var n=0;do e.height=n;while((e=e.parent)&&e.height<++n)}
function Ve(e){this.data=e,this.depth=this.height=0,this.parent=null}Ve.prototype=qn.prototype={constructor:Ve,count:Ta,each:Ca,eachAfter:Aa,eachBefore:$a,find:La,
sum:Ea,sort:Oa,path:Pa,ancestors:Da,descendants:Fa,leaves:qa,links:Ha,copy:Ka,[Symbol.iterator]:za};function Va(e){e.x0=Math.round(e.x0),e.y0=Math.round(e.y0),e.x1=Math.round(e.x1),e.y1=Math.round(e.y1)}function vt(e,n,t,r,i){for(var o=e.children,a,s=-1,c=o.length,
l=e.value&&(r-n)/e.value;++s<c;)a=o[s],a.y0=t,a.y1=i,a.x0=n,a.x1=n+=a.value*l}function Si(){var e=1,n=1,t=0,r=!1;function i(a){var s=a.height+1;return a.x0=a.y0=
t,a.x1=e,a.y1=n/s,a.eachBefore(o(n,s)),r&&a.eachBefore(Va),a}function o(a,s){return function(c){c.children&&vt(c,c.x0,a*(c.depth+1)/s,c.x1,a*(c.depth+2)/s);var l=c.
x0,f=c.y0,h=c.x1-t,m=c.y1-t;h<l&&(l=h=(l+h)/2),m<f&&(f=m=(f+m)/2),c.x0=l,c.y0=f,c.x1=h,c.y1=m}}return i.round=function(a){return arguments.length?(r=!!a,i):r},i.
size=function(a){return arguments.length?(e=+a[0],n=+a[1],i):[e,n]},i.padding=function(a){return arguments.length?(t=+a,i):t},i}function Xa(e,n){this._=e,this.parent=null,this.children=null,this.A=null,this.a=this,this.z=0,this.m=0,this.c=0,this.s=0,this.t=null,this.i=n}Xa.prototype=Object.
create(Ve.prototype);function Ri(e,n,t,r,i){for(var o=e.children,a,s=-1,c=o.length,l=e.value&&(i-t)/e.value;++s<c;)a=o[s],a.x0=n,a.x1=r,a.y0=t,a.y1=t+=a.value*l}var Ni=(1+Math.sqrt(
5))/2;function Ti(e,n,t,r,i,o){for(var a=[],s=n.children,c,l,f=0,h=0,m=s.length,d,g,x=n.value,b,y,p,_,w,T,M;f<m;){d=i-t,g=o-r;do b=s[h++].value;while(!b&&h<m);for(y=
p=b,T=Math.max(g/d,d/g)/(x*e),M=b*b*T,w=Math.max(p/M,M/y);h<m;++h){if(b+=l=s[h].value,l<y&&(y=l),l>p&&(p=l),M=b*b*T,_=Math.max(p/M,M/y),_>w){b-=l;break}w=_}a.push(
c={value:b,dice:d<g,children:s.slice(f,h)}),c.dice?vt(c,t,r,i,x?r+=g*b/x:o):Ri(c,t,r,x?t+=d*b/x:i,o),x-=b,f=h}return a}var el=(function e(n){function t(r,i,o,a,s){
Ti(n,r,i,o,a,s)}return t.ratio=function(r){return e((r=+r)>1?r:1)},t})(Ni);var nl=(function e(n){function t(r,i,o,a,s){if((c=r._squarify)&&c.ratio===n)for(var c,l,f,h,m=-1,d,g=c.length,x=r.value;++m<g;){for(l=c[m],f=l.children,h=l.value=
0,d=f.length;h<d;++h)l.value+=f[h].value;l.dice?vt(l,i,o,a,x?o+=(s-o)*l.value/x:s):Ri(l,i,o,x?i+=(a-i)*l.value/x:a,s),x-=l.value}else r._squarify=c=Ti(n,r,i,o,a,
s),c.ratio=n}return t.ratio=function(r){return e((r=+r)>1?r:1)},t})(Ni);var Ci=24,Ga=.003,$i=/^(.*?:\d+) (.*)$/;function Ai(e,n){let t=o=>o.line===n?[o]:o.children?.flatMap(t)??[],r=o=>{let a=new Map;for(let s of o.flatMap(c=>c.children??
[])){let c=`${s.line} ${s.kind}`;a.set(c,[...a.get(c)??[],s])}return{...o[0],ns:o.reduce((s,c)=>s+c.ns,0),children:[...a.values()].map(r)}},i=t(e);return{ns:0,children:i.
length>0?[r(i)]:[]}}function Li(e){let n=new Map,t=({line:r,ns:i,children:o=[]},a)=>{let s=a;if(r!==void 0&&r>=0){let c=v.lines[r].place.replace($i,"$2"),l=`${c}\
 ${v.lines[r].path}`,f=n.get(l)??{name:c,ns:0,lines:new Map};n.set(l,f),a.includes(l)||(f.ns+=i),f.lines.set(r,(f.lines.get(r)??0)+i),s=[...a,l]}for(let c of o)
t(c,s)};return t(e,[]),[...n.values()].map(({name:r,ns:i,lines:o})=>({name:r,ns:i,line:[...o].reduce((a,s)=>s[1]>a[1]?s:a)[0]})).sort((r,i)=>i.ns-r.ns)}function Hn({
root:e}){let n=B(()=>{let r=qn(e).sum(a=>a.kind===void 0?0:a.ns);r.sort((a,s)=>s.data.ns-a.data.ns);let i=[];return Si()(r).eachBefore(a=>a.depth>0&&a.x1-a.x0>=
Ga&&i.push(a)),i},[e]),t=Math.max(0,...n.map(r=>r.depth));return u("div",{class:"flame",style:{height:`${t*Ci}px`},children:n.map(({data:{line:r=-1,kind:i,ns:o},
x0:a,x1:s,depth:c})=>{let f=`${i===void 0?v.lines[r].place.replace($i,"$2 $1"):v.kinds[i].name}: ${z(o)} (${U(s-a)})`,h={left:`${100*a}%`,width:`${100*(s-a)}%`,
top:`${(c-1)*Ci}px`};return i===void 0?u("a",{href:C.line(r),title:f,style:h,children:f}):u("a",{href:C.kernel(i),title:f,class:"kind",style:{...h,background:Ie(
i)},children:f})})})}var ae=6,Ya=16,be=22,Xe=44;function Ei(e,n,t=0){let[r,i]=[t,e];for(;r<i;){let o=r+i>>1;n(o)?i=o:r=o+1}return r}var Mt=class{constructor(n){this.timeline=n;this.
rowsOfLane=n.lanes.map(()=>[]);for(let t=0;t<this.count;++t){let r=this.rowsOfLane[this.lane(t)],i=r.find(o=>this.end(o[o.length-1])<=this.start(t))??r[Ya-1];i?
i.push(t):r.push([t]),this.whole[1]=Math.max(this.whole[1],this.end(t))}}timeline;whole=[0,1];rowsOfLane;get count(){return this.timeline.items.length/ae}lane(n){
return this.timeline.items[ae*n]}start(n){return this.timeline.items[ae*n+1]}length(n){return this.timeline.items[ae*n+2]}end(n){return this.start(n)+this.length(
n)}type(n){return this.timeline.items[ae*n+3]}process(n){return this.timeline.lanes[this.lane(n)].process}lines(n){return this.timeline.sites[this.timeline.items[ae*
n+5]]}frames(n){return this.timeline.frames[this.timeline.items[ae*n+5]]??[]}kind(n){return this.type(n)===0||this.type(n)===3?this.timeline.items[ae*n+4]:-1}name(n){
let t=this.kind(n);return t>=0?v.kinds[t].name:this.timeline.names[this.timeline.items[ae*n+4]]}where(n){return[...Array(this.count).keys()].filter(n)}firstFrom(n,t,r=0){
return Ei(n.length,i=>this.end(n[i])>=t,r)}nearest(n,t){let r=Math.min(this.firstFrom(n,t),n.length-1);return r>0&&t-this.end(n[r-1])<this.start(n[r])-t?n[r-1]:
n[r]}layOut(n){let t={height:0,labels:[],rows:[],tracks:[]},r=i=>(t.height+=i)-i;for(let i of n){v.processes.length>1&&t.labels.push({top:r(be+6)+6,text:v.processes[i],
process:i}),this.timeline.lanes.forEach((o,a)=>{if(o.process===i){t.labels.push({top:t.height,text:o.name});for(let s of this.rowsOfLane[a])t.rows.push({top:r(be),
items:s})}});for(let{name:o,points:a}of this.timeline.tracks.filter(s=>s.process===i)){t.labels.push({top:t.height,text:o,isTrack:!0});let s=a.filter((c,l)=>l%2===
0);t.tracks.push({top:r(Xe),name:o,times:s,values:a.filter((c,l)=>l%2===1)})}}return t}},Qa;function zn(e){return Qa??=new Mt(e)}function Kn({times:e,values:n},[
t,r]){let[i,o]=[0,0];for(let a=Math.max(0,Ei(e.length,s=>e[s]>t)-1);a+1<e.length&&e[a]<r;++a){let s=n[a],c=Math.min(e[a+1],r)-Math.max(e[a],t);s===null||c<=0||(i+=
s*c,o+=c)}return 2*o>=r-t?i/o:null}function Oi(e,[n,t]){let{times:r,values:i}=e,o=[[n,r[0]??t]];return i.forEach((a,s)=>{if(a!==null&&s+1<r.length)return;let c=o[o.
length-1],l=[r[s],r[s+1]??t];c[1]===l[0]?c[1]=l[1]:o.push(l)}),o.map(([a,s])=>[Math.max(a,n),Math.min(s,t)]).filter(([a,s])=>a<s)}function Ge([e,n],t){let i=Math.max(n-e,1e4)*(t-1)/2;return[e-i,n+i]}function Pi(e,n){return n.reduce((t,r)=>t===null||e.length(r)>e.length(t)?r:t,null)}function St(e,n,t){
let r=v.step?.idle.at(t);return e.type(n)===7&&e.name(n)===r?.cause&&(e.lines(n).at(0)??-1)===r.line}function Za(e,n){let t=e.timeline.longestGaps.at(n);if(!t)return;
let r=e.where(a=>e.type(a)===7&&e.process(a)===t.process&&e.start(a)===t.start),i=Pi(e,r),o=i===null?[t.start,t.start+t.ns]:[e.start(i),e.end(i)];return{matches:null,
chosen:i,view:Ge(o,3),process:v.processes.length>1?t.process:-1}}function Ii(e,n){let t=Ja(e,n),[r,i,o]=["from","to","item"].map(a=>Number(n.settings[a]));return r<
i&&(t.view=[r,i]),Number.isInteger(o)&&o<e.count&&(t.chosen=o<0?null:o),t}function Ja(e,{part:n,value:t}){let r=Number(t),i={matches:null,chosen:null,view:e.whole,
process:-1};if(n==="rank")return{...i,process:r<v.processes.length?r:-1};if(n==="gap")return Za(e,r)??i;let a={kernel:m=>e.kind(m)===r,line:m=>e.lines(m).includes(
r),idle:m=>St(e,m,r)}[n];if(!a)return i;let s=e.where(a),c=s.filter(m=>e.type(m)===0),l=c.length>0?s.filter(m=>e.type(m)!==3):s,f=Pi(e,c.length>0?c:s),h=n==="id\
le"&&f!==null?Ge([e.start(f),e.end(f)],3):e.whole;return{...i,matches:s,stops:l,chosen:f,view:h}}function Rt({change:e}){let{line:n,kind:t,placeInKernel:r}=e,i=r?C.sourceLine(t,r):C.kernel(t);return u("div",{class:"finding",children:[u("div",{class:"gain OP\
T",children:[Math.round(100*e.share),"%",u("small",{children:"of the step"})]}),u("div",{children:[u("div",{class:"tools",children:[u(ve,{rule:e.rule}),t>=0?u("\
a",{href:i,children:e.place}):u(X,{line:n}),u("b",{children:e.saving}),n>=0&&t>=0&&u("span",{children:["called from ",u(X,{line:n})]}),n>=0&&v.timeline&&u("a",{
href:C.timeline("line",n),children:"On the timeline"})]}),u("p",{children:e.message})]})]})}function es({step:e}){let[n,,...t]=e.overview;return u(A,{title:"The\
 step",children:[u("p",{class:"verdict",children:n}),u("div",{class:"parts","aria-hidden":"true",children:e.parts.map(([,r],i)=>u("i",{class:`part-${i}`,style:{
flex:`${r} 0 0`}}))}),u("div",{class:"tools",children:e.parts.map(([r,i],o)=>i>0&&u("span",{children:[u("i",{class:`key part-${o}`})," ",r," ",u("b",{children:z(
i)})," (",U(i/e.ns),")"]}))}),u(V,{texts:[t.join(" ")]}),u(V,{texts:e.notes,tone:"WRN"})]})}function ns({row:e}){let n=v.timeline&&zn(v.timeline);return n&&n.where(
r=>St(n,r,e)).length>0?u("a",{href:C.timeline("idle",e),children:"The longest"}):u("span",{class:"soft",children:"Too short to draw"})}function ts({step:e}){let t=e.
idle.slice(0,8).map(({cause:r,line:i,ns:o,gaps:a},s)=>[u(S,{children:[z(o),u(de,{share:o/e.ns})]}),r,u(X,{line:i}),L(a),u(ns,{row:s})]);return u(A,{title:"Why t\
he GPU idles",children:u(F,{heads:["#Time","Cause","Line","#Gaps","Timeline"],rows:t})})}function rs({root:e}){let t=Li(e).slice(0,12).map(({name:r,line:i,ns:o})=>[
r,z(o),U(o/e.ns),u(X,{line:i})]);return u(A,{title:"GPU time by function",children:[u(F,{heads:["Function","#GPU time","#Share","Its costliest line"],rows:t}),u(
"p",{class:"soft",children:"A function's time includes that of all that it calls."})]})}function Di(){let{step:e,flame:n,roofline:t}=v;return u(S,{children:[e&&
u(es,{step:e}),e&&u(A,{title:"Changes, by what each would save",children:[e.changes.map(r=>u(Rt,{change:r})),e.changes.length===0&&u("p",{children:"No change wo\
uld save 1% of the step."}),u(V,{texts:e.outlook})]}),n&&u(A,{title:"GPU time by your code",children:u(Hn,{root:n})}),e&&e.idle.length>0&&u(ts,{step:e}),n&&u(rs,
{root:n}),t&&u(A,{title:"Roofline",children:u(di,{roofline:t})})]})}function is({line:e}){return e.text.length===0?u("p",{class:"soft",children:["The text of ",e.path," is not here. Write the page in the run itself, or keep it i\
n the report with --import-source yes."]}):u("table",{class:"code","aria-label":"Source",children:u("tbody",{children:e.text.map(([n,t])=>u("tr",{class:n===e.number?
"chosen":"",children:[u("td",{class:"number",children:n}),u("td",{class:"text",children:t})]}))})})}function Fi(e,n){return(e.children??[]).flatMap(t=>t.line===
n?[e.line??-1]:Fi(t,n))}function os({number:e}){let t=v.lines[e],{flame:r}=v,i=B(()=>r&&Ai(r,e),[r,e]),o=[...new Set(r?Fi(r,e):[])].filter(f=>f>=0),a=t.kinds.toSorted(
([,f],[,h])=>h-f),s=a.reduce((f,[,h])=>f+h,0),c=a.reduce((f,[,,h])=>f+h,0),l=a.slice(0,200).map(([f,h,m])=>{let{work:d,rules:g,verdict:x}=v.kinds[f];return[u(S,
{children:[u(Me,{kind:f}),u("div",{class:"soft",children:d})]}),j(h),L(m),u(S,{children:[g.length>0&&u(ve,{rule:g[0]})," ",x]})]});return u(S,{children:[u("sect\
ion",{"aria-label":"The line",children:[u("h2",{class:"name",children:t.place}),u("div",{class:"tools",children:[u("span",{class:"soft",children:t.path}),v.timeline&&
u("a",{href:C.timeline("line",e),children:"Its work on the timeline"}),o.map(f=>u("span",{children:["Called from ",u(X,{line:f})]}))]}),u("p",{class:"verdict",children:c>
0?`${L(c)} launches take ${j(s)}, here and in what this line calls.`:"It launches no kernel."}),u(is,{line:t}),v.step?.changes.filter(f=>f.line===e).map(f=>u(Rt,
{change:f}))]}),c>0&&u(A,{title:"Its kernels",children:[u(F,{heads:["Kernel","#Time","#Count","Verdict"],rows:l}),a.length>l.length&&u("p",{class:"soft",children:[
"These are the largest of ",L(a.length)," kinds."]})]}),s>0&&i&&u(A,{title:"GPU time below it",children:u(Hn,{root:i})})]})}function qi({number:e}){let n=v.lines.
length;return e!==null&&e<n?u(os,{number:e}):u(le,{thing:"line",number:e,total:n})}function zi({kind:e,name:n}){return u("a",{href:C.kernel(e),children:n})}function as({ranks:e,process:n,route:t}){let r=ke(t,!0),i=a=>a.times[n]-a.median,o=e.kernels.
filter(({times:a})=>a.length>0).sort((a,s)=>Math.abs(i(s))-Math.abs(i(a)));return u("section",{"aria-label":"The rank",ref:r,tabIndex:-1,children:[u("h2",{class:"\
name",children:v.processes[n]}),v.timeline&&u("p",{children:u("a",{href:C.timeline("rank",n),children:"Its lanes on the timeline"})}),u(F,{heads:["Kernel","#Her\
e","#Median","#Difference"],rows:o.map(a=>[zi(a),j(a.times[n]),j(a.median),He(i(a))])})]})}function Hi({title:e,kernels:n,last:t}){let r=n.map(i=>[zi(i),i.ranks,
...[i.least,i.median,i.most].map(j),U((i.most-i.least)/Math.max(i.median,1)),u(ie,{process:i.straggler})]);return r.length>0&&u(A,{title:e,children:u(F,{heads:[
"Kernel","#Ranks","#Least","#Median","#Most","#Spread",t],rows:r})})}function Ki({ranks:e,route:n}){let t=v.processes.length,r=Math.max(1,...e.compute),i=n.page===
"rank"?n.number:null;return u(S,{children:[u(A,{title:"Ranks",children:[e.stragglers.map(([o,a])=>u("p",{class:"verdict",children:["Straggler: ",u(ie,{process:o}),
": ",a,"."]})),e.stragglers.length===0&&u("p",{class:"verdict",children:"No rank stands out."}),u("p",{class:"soft",children:"Each rank's time in kernels other \
than collectives:"}),u("div",{class:"bars columns",children:qe.map(o=>u(S,{children:[u(ie,{process:o}),u(de,{share:e.compute[o]/r}),u("span",{class:"number",children:j(
e.compute[o])})]}))})]}),i!==null&&(i<t?u(as,{ranks:e,process:i,route:n}):u(le,{thing:"rank",number:i,total:t})),u(Hi,{title:"Compute kernels: each rank's total\
 time",kernels:e.kernels.filter(o=>!o.isCollective),last:"Slowest"}),u(Hi,{title:"Collectives: their time includes waiting, so the straggler has the shortest",kernels:e.
kernels.filter(o=>o.isCollective),last:"Last to arrive"})]})}var ss={0:"",3:"",1:"#0e6f7a",2:"#57617a",4:"#7a4fb0",5:"#8a5a00",6:"#6b6b6b",7:"#b3391c"},Nt=class{constructor(n,t,r){this.pen=n;this.width=t;this.scene=r;this.
perPixel=(r.view[1]-r.view[0])/t}pen;width;scene;perPixel;x(n){return Math.max(-1,Math.min(this.width+1,(n-this.scene.view[0])/this.perPixel))}timeAt(n){return this.
scene.view[0]+n*this.perPixel}colour(n){return getComputedStyle(this.pen.canvas).getPropertyValue(n)}row({top:n,items:t}){let{pen:r}=this,{items:i,view:o}=this.
scene,a=r.globalAlpha;for(let s=i.firstFrom(t,o[0]);s<t.length&&i.start(t[s])<=o[1];){let c=t[s],l=this.x(i.start(c)),f=this.x(i.end(c))-l;r.globalAlpha=i.type(
c)===7&&f<1?a*Math.max(.15,f):a,r.fillStyle=ss[i.type(c)]||Ie(i.kind(c)),r.fillRect(l,n+1,Math.max(1,f-.5),be-3),f>36&&(r.fillStyle=a<1?this.colour("--ink"):"#f\
ff",r.globalAlpha=1,r.fillText(i.name(c).slice(0,(f-6)/6.5),l+4,n+15,f-8)),s=i.firstFrom(t,this.timeAt(Math.floor(l+f)+1),s+1)}r.globalAlpha=a}track(n){let{pen:t}=this,
[r,i]=[n.top+5,n.top+Xe-3];t.fillStyle=this.colour("--rule");for(let s of[r,i])t.fillRect(0,s,this.width,1);t.fillStyle=this.colour("--accent");for(let s=0;s<this.
width;++s){let c=Kn(n,[this.timeAt(s),this.timeAt(s+1)]);c!==null&&t.fillRect(s,i,1,(r-i)*Math.min(c,100)/100)}let[o,a]=[this.colour("--rule"),this.colour("--in\
k")];for(let[s,c]of Oi(n,this.scene.view)){let l=this.x(c)-this.x(s);t.fillStyle=o,t.fillRect(this.x(s),r,l,i-r),t.fillStyle=a,l>50&&t.fillText("no data",this.x(
s)+l/2-20,i-14)}}overlays(){let{pen:n}=this,{items:t,layout:r,chosen:i,measured:o}=this.scene,a=i===null?void 0:r.rows.find(s=>s.items.includes(i));if(i!==null&&
a){let s=this.x(t.start(i));n.strokeStyle=this.colour("--ink"),n.lineWidth=2,n.strokeRect(s-1,a.top,this.x(t.end(i))-s+2,be-1)}o&&(n.globalAlpha=.2,n.fillStyle=
this.colour("--accent"),n.fillRect(this.x(o[0]),0,this.x(o[1])-this.x(o[0]),r.height))}};function Wi(e,n){let t=e.clientWidth;e.width=t*devicePixelRatio,e.height=
n.layout.height*devicePixelRatio;let r=e.getContext("2d");if(!r||t===0)return;r.scale(devicePixelRatio,devicePixelRatio),r.font="11px system-ui, sans-serif";let i=new Nt(
r,t,n);r.globalAlpha=n.marked?.25:1;for(let o of n.layout.rows)i.row(o);r.globalAlpha=1;for(let o of n.marked??[])i.row(o);for(let o of n.layout.tracks)i.track(
o);i.overlays()}function us({items:e,layout:{rows:n},view:t,chosen:r},i){let o=r===null?-1:n.findIndex(c=>c.items.includes(r));if(r===null||o<0)return n.length>0?e.nearest(n[0].
items,t[0]):void 0;let a=n[o].items;if(i==="ArrowLeft"||i==="ArrowRight")return a[a.indexOf(r)+(i==="ArrowLeft"?-1:1)];let s=n[o+(i==="ArrowUp"?-1:1)];return s&&
e.nearest(s.items,e.start(r))}function ls(e,n,t){let{items:r,view:i,chosen:o}=n,a=h=>t.setView([i[0]+h*(i[1]-i[0]),i[1]+h*(i[1]-i[0])]),s=()=>t.choose(us(n,e.key)??
o,!0),c=()=>{o!==null&&r.kind(o)>=0?ue(C.kernel(r.kind(o))):o!==null&&r.lines(o).length>0&&ue(C.line(r.lines(o)[0]))},l={w:()=>t.zoom(.5),"+":()=>t.zoom(.5),"=":()=>t.
zoom(.5),s:()=>t.zoom(2),"-":()=>t.zoom(2),a:()=>a(-.2),d:()=>a(.2),f:t.fitChosen,0:()=>t.setView(r.whole),ArrowLeft:s,ArrowRight:s,ArrowUp:s,ArrowDown:s,Enter:c,
Escape:()=>t.choose(null,!1)},f=e.ctrlKey||e.metaKey||e.altKey?void 0:l[e.key];f&&e.preventDefault(),f?.()}function Ui({scene:e,controls:n}){let{items:t,layout:r,
view:i,marked:o,chosen:a,measured:s}=e,c=Q(null),l=Q(null);H(()=>{let p=c.current;if(!p)return;let _=()=>Wi(p,{items:t,layout:r,view:i,marked:o,chosen:a,measured:s});
return _(),addEventListener("resize",_),addEventListener("themechange",_),()=>{removeEventListener("resize",_),removeEventListener("themechange",_)}},[t,r,i,o,a,
s]),H(()=>{let p=_=>{(_.key.length===1&&!(_.target instanceof HTMLSelectElement)||_.target===c.current)&&ls(_,e,n)};return addEventListener("keydown",p),()=>removeEventListener(
"keydown",p)});let f=()=>(i[1]-i[0])/(c.current?.clientWidth??1),h=p=>{let _=p.currentTarget.getBoundingClientRect();return{x:p.clientX-_.left,y:p.clientY-_.top,
at:i[0]+(p.clientX-_.left)*f()}},m=p=>{let{y:_,at:w}=h(p),T=r.rows.find(({top:N})=>N<=_&&_<N+be),M=T?t.nearest(T.items,w):-1,E=3*f();return M>=0&&t.start(M)-E<=
w&&w<=t.end(M)+E?M:null},d=p=>{let{y:_,at:w}=h(p),T=m(p),M=r.tracks.find(({top:N})=>N<=_&&_<N+Xe);if(T!==null)return`${t.name(T)}${t.length(T)>0?`: ${z(t.length(
T))}`:""}`;if(!M)return"";let E=Kn(M,[w,w+f()]);return`${M.name} at ${ze(w,f())}: ${E===null?"no data":`${E.toFixed(0)}% of peak`}`},g=p=>{p.button===0&&(l.current=
{x:h(p).x,view:i,measures:p.shiftKey,hasMoved:!1},c.current?.setPointerCapture(p.pointerId))},x=p=>{let w=l.current;if(!w)return n.setPointed(d(p));let{x:T,at:M}=h(
p);if(w.hasMoved||=Math.abs(T-w.x)>3,!w.hasMoved)return;let E=(T-w.x)*f();w.measures?n.setMeasured([Math.min(M,M-E),Math.max(M,M-E)]):n.setView([w.view[0]-E,w.view[1]-
E])},b=p=>{l.current?.hasMoved===!1&&n.choose(m(p),!1),l.current=null},y=p=>{let _=Math.abs(p.deltaX)>Math.abs(p.deltaY);!p.ctrlKey&&!p.metaKey&&!_||(p.preventDefault(),
_?n.setView([i[0]+p.deltaX*f(),i[1]+p.deltaX*f()]):n.zoom(Math.exp(Math.max(-.5,Math.min(.5,p.deltaY/100))),h(p).at))};return u("div",{class:"lanes",style:{height:`${r.
height}px`},children:[u("div",{class:"labels",children:r.labels.map(({top:p,text:_,process:w,isTrack:T})=>u("div",{class:w!==void 0?"rank":T?"track":"",style:{top:`${p}\
px`},title:_,children:[w===void 0?u("span",{children:_}):u(ie,{process:w}),T&&u("small",{children:["100%",u("br",{}),"0"]})]}))}),u("canvas",{ref:c,tabIndex:0,role:"\
application","aria-label":"Timeline","aria-describedby":"timeline-keys",onPointerDown:g,onPointerMove:x,onPointerUp:b,onPointerCancel:()=>l.current=null,onPointerLeave:()=>n.
setPointed(""),onWheel:y})]})}var Tt=32;function Bi(e,[n,t]){let i=Math.min(Math.max(t-n,100),e[1]-e[0]),o=Math.max(e[0],Math.min(n,e[1]-i));return[o,o+i]}function cs({view:e}){let n=Pe(e,[0,
100]),t=n.ticks(innerWidth<1e3?4:7);return u("div",{class:"ruler","aria-hidden":"true",children:t.filter(r=>n(r)<92).map(r=>u("span",{style:{left:`${n(r)}%`},children:r===
0?"0":ze(r,t[1]-t[0]||1)}))})}function fs({items:e,item:n}){let[t,r,i]=[e.kind(n),e.length(n),e.lines(n).at(0)],o=e.type(n),a=e.timeline.longestGaps.find(s=>s.start===
e.start(n)&&s.process===e.process(n));return u(S,{children:[o===7&&"Idle: ",o===3&&"The launch of ",u("b",{children:t>=0?u(Me,{kind:t}):e.name(n)}),r>0&&`, ${z(
r)}`,o===7&&a&&a.ns>r&&` of a gap of ${z(a.ns)}`,", at ",ze(e.start(n),1e3),i!==void 0&&u(S,{children:[" \xB7 ",u(X,{line:i})]}),i===void 0&&o===7&&u(S,{children:[
" \xB7 ",e.frames(n).length>0?`In ${e.frames(n).join(", from ")}`:"The report has no frames for it"]}),v.processes.length>1&&u(S,{children:[" \xB7 ",u(ie,{process:e.
process(n)})]})]})}function hs({items:e,processes:n}){let{longestGaps:r}=e.timeline,i=v.processes.length>1,o=[...r.entries()].filter(([,a])=>n.includes(a.process)).
sort(([,a],[,s])=>s.ns-a.ns).slice(0,10).map(([a,s])=>[u("a",{href:C.timeline("gap",a),children:z(s.ns)}),z(s.start),s.cause,u(X,{line:s.line}),s.after,s.before,
...i?[u(ie,{process:s.process})]:[]]);return o.length>0&&u(A,{title:"The longest gaps",children:[u(F,{heads:["#Idle","#At","Cause","Line","Work before it","Work\
 after it",...i?["Rank"]:[]],rows:o}),u("p",{class:"soft",children:"These lengths leave out what warpscope's own work added. Other gaps are drawn as they were t\
raced."})]})}function ji({timeline:e,route:n}){let t=zn(e),r=B(()=>Ii(t,n),[t,n]),[i,o]=W(Bi(t.whole,r.view)),[a,s]=W(r.chosen),[c,l]=W(null),[f,h]=W(""),m=k=>o(
Bi(t.whole,k));H(()=>{m(r.view),s(r.chosen),l(null),scrollTo(0,0)},[r]);let d=i[0]===t.whole[0]&&i[1]===t.whole[1],g=n.part!=="",[x,b]=i.map(k=>d&&!g?"":String(
Math.round(k))),y={from:x,to:b,item:a===null&&!g?"":String(a??-1)};we(n,y);let p=B(()=>r.process<0?qe.slice(0,Tt):[r.process],[r.process]),_=B(()=>t.layOut(p),[
t,p]),w=B(()=>{let k=new Set(r.matches);return r.matches&&_.rows.map(({top:O,items:P})=>({top:O,items:P.filter(R=>k.has(R))}))},[_,r]),T=k=>[t.start(k),t.end(k)],
M={setView:m,setMeasured:l,setPointed:h,zoom(k,O){let P=a!==null&&t.start(a)>=i[0]&&t.start(a)<=i[1],R=O??(P?t.start(a):(i[0]+i[1])/2);m([R+(i[0]-R)*k,R+(i[1]-R)*
k])},choose(k,O){if(s(k),l(null),k===null||!O||t.end(k)>i[0]&&t.start(k)<i[1])return;let P=(i[1]-i[0])/2;m([t.start(k)-P,t.start(k)+P])},fitChosen(){let k=c??(a===
null?null:T(a));k&&m(Ge(k,2))}},E=k=>{let O=r.stops??[],P=O.at((O.indexOf(a??-1)+k)%O.length);P!==void 0&&(M.choose(P,!1),m(Ge(T(P),8)))},N=v.processes.length>1;
return u(S,{children:[u("section",{"aria-label":"Timeline",class:"timeline",children:[u("h2",{children:"Timeline"}),u(V,{texts:[...p.length===1?e.facts.filter(([
k])=>k===p[0]).map(([,k])=>k):[],...e.notes]}),v.step&&u("p",{class:"soft",children:"This is one traced step. Tracing slows the host, so its gaps are longer tha\
n in the step's own figures."}),r.process<0&&v.processes.length>Tt&&u("p",{class:"soft",children:["The first ",Tt," ranks are shown. Choose another from the lis\
t."]}),u("div",{class:"pinned",children:[u("div",{class:"tools",children:[u("button",{type:"button",onClick:()=>M.zoom(.5),children:"Zoom in"}),u("button",{type:"\
button",onClick:()=>M.zoom(2),children:"Zoom out"}),u("button",{type:"button",onClick:M.fitChosen,disabled:a===null&&!c,children:"Fit chosen"}),u("button",{type:"\
button",onClick:()=>m(t.whole),children:"Reset"}),N&&u("select",{"aria-label":"Rank",value:r.process,onChange:k=>ue(C.timeline("rank",Number(k.currentTarget.value))),
children:[u("option",{value:-1,children:"All ranks"}),qe.map(k=>u("option",{value:k,children:v.processes[k]}))]}),r.stops&&u(S,{children:[u("span",{children:[L(
r.stops.length)," marked"]}),u("button",{type:"button",onClick:()=>E(-1),children:"Previous"}),u("button",{type:"button",onClick:()=>E(1),children:"Next"}),u("a",
{href:pn("#timeline",y),children:"Clear"})]})]}),u("p",{class:"chosen-item",role:"status",children:[c&&u(S,{children:["Measured: ",u("b",{children:z(c[1]-c[0])}),
". "]}),a!==null?u(fs,{items:t,item:a}):!c&&u("span",{class:"soft",children:"Click an item to see what it is."})]}),u("p",{class:"pointed soft",children:f}),u(cs,
{view:i})]}),u(Ui,{scene:{items:t,layout:_,view:i,marked:w,chosen:a,measured:c},controls:M}),u("p",{class:"soft",id:"timeline-keys",children:"Drag to move, Shif\
t and drag to measure, Ctrl and the wheel to zoom. With the keyboard: W and S zoom, A and D move, F fits and 0 resets. Once you have clicked on the lanes, the a\
rrows choose and Enter opens."})]}),u(hs,{items:t,processes:p})]})}function Vi({trials:e}){let[n,...t]=e.answer,r=i=>i.map((o,a)=>a>0&&a<i.length-1?`#${o}`:o);return u(S,{children:[u(A,{title:"The result",children:[u("p",{class:"\
verdict",children:n}),t.map(i=>u("p",{children:i})),e.code&&u("pre",{class:"paste",children:e.code})]}),u(A,{title:"Trials",children:[e.tables.map(({heads:i,rows:o})=>u(
F,{heads:r(i),rows:o})),u(V,{texts:e.notes})]})]})}function ms(){let{diff:e,step:n,trials:t,ranks:r,timeline:i,flame:o,roofline:a}=v;if(e)return[{name:"Diff",pages:["diff"],show:l=>u(or,{diff:e,route:l})}];let s={
name:n?"Step":"Overview",pages:[n?"step":"overview","line"],show:l=>l.page==="line"?u(qi,{number:l.number}):u(Di,{})},c=t?[{name:"Trials",pages:["trials"],show:()=>u(
Vi,{trials:t})}]:[];return n&&c.push(s),r&&c.push({name:"Ranks",pages:["ranks","rank"],show:l=>u(Ki,{ranks:r,route:l})}),i&&c.push({name:"Timeline",pages:["time\
line"],show:l=>u(ji,{timeline:i,route:l})}),c.push({name:"Kernels",pages:["kernels","kernel"],show:l=>u(ki,{route:l})}),!n&&(o||a||v.lines.length>0)&&c.push(s),
c}function ds(){document.documentElement.classList.toggle("dark"),dispatchEvent(new Event("themechange"))}var Wn=ms();function ps(){let e=ir(),n=Wn.find(({pages:t})=>t.
includes(e.page))??Wn[0];return H(()=>{let t=e.page==="kernel"?e.part==="":e.page==="line"||e.number===null;e.scrolled!==null?scrollTo(0,e.scrolled):t&&scrollTo(
0,0)},[e]),u(S,{children:[u("header",{children:[u("h1",{children:["warp",u("b",{children:"scope"})]}),u("nav",{class:"tools","aria-label":"Views",children:Wn.length>
1&&Wn.map(t=>u("a",{href:`#${t.pages[0]}`,"aria-current":t===n?"page":void 0,children:t.name}))}),u("div",{class:"run",children:[u("code",{children:v.title}),u(
"span",{class:"soft",children:v.subtitle})]}),u("button",{id:"theme",type:"button",onClick:ds,children:"Light / dark"})]}),u("main",{children:[v.notes.length>0&&
u("details",{class:"notes",open:v.notes.length<3,children:[u("summary",{class:"WRN",children:["Notes on this report: ",v.notes.length]}),u(V,{texts:v.notes,tone:"\
WRN"})]}),n.show(e)]})]})}document.title=`warpscope: ${v.title}`;document.documentElement.classList.toggle("dark",matchMedia("(prefers-color-scheme: dark)").matches);
history.scrollRestoration="manual";Kt(u(ps,{}),document.getElementById("page"));})();
